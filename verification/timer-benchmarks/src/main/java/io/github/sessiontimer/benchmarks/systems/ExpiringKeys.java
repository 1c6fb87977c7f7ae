package io.github.sessiontimer.benchmarks.systems;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Duration;
import java.time.Instant;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;

/** A key with a time to live for each timer, and a subscription to Redis's notices of expiry. */
public final class ExpiringKeys implements Timers {

    private static final String PREFIX = "t:";

    private final LettuceConnectionFactory connections = RedisAddress.connectionFactory();
    private final StringRedisTemplate redis = new StringRedisTemplate(connections);
    private final RedisMessageListenerContainer container = new RedisMessageListenerContainer();

    private ExpiringKeys(DeliveryLog deliveryLog) {
        try (RedisConnection connection = connections.getConnection()) {
            connection.serverCommands().setConfig("notify-keyspace-events", "Ex");
        }
        container.setConnectionFactory(connections);
        // The default starts a thread for each message, which would measure threads and not Redis.
        container.setTaskExecutor(new SyncTaskExecutor());
        container.addMessageListener(
                (message, pattern) ->
                        deliveryLog.record(new String(message.getBody(), UTF_8).substring(PREFIX.length())),
                new ChannelTopic("__keyevent@0__:expired"));
        container.afterPropertiesSet();
        container.start();
    }

    public static void main(String[] args) {
        Subject.serve(ExpiringKeys::new);
    }

    @Override
    public boolean start(String sessionId) {
        return set(sessionId, LONG_TIMEOUT);
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return set(sessionId, Duration.ofMillis(Math.max(1, deadline.toEpochMilli() - System.currentTimeMillis())));
    }

    private boolean set(String sessionId, Duration timeToLive) {
        return Boolean.TRUE.equals(redis.opsForValue().setIfAbsent(PREFIX + sessionId, "1", timeToLive));
    }

    @Override
    public boolean stop(String sessionId) {
        return Boolean.TRUE.equals(redis.delete(PREFIX + sessionId));
    }

    @Override
    public void close() {
        container.stop();
        connections.destroy();
    }
}
