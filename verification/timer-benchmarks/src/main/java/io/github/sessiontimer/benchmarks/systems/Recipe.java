package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.List;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The recipe that teams write by hand: a sorted set of deadlines, with ZADD NX, ZREM and a {@link RecipePoller}. */
public final class Recipe implements Timers {

    private static final String KEY = "timeouts";

    private final LettuceConnectionFactory connections = RedisAddress.connectionFactory();
    private final StringRedisTemplate redis = new StringRedisTemplate(connections);
    private final RecipePoller poller;

    private Recipe(DeliveryLog deliveryLog) {
        poller = new RecipePoller(redis, List.of(KEY), deliveryLog);
    }

    public static void main(String[] args) {
        Subject.serve(Recipe::new);
    }

    @Override
    public boolean start(String sessionId) {
        return add(sessionId, System.currentTimeMillis() + LONG_TIMEOUT.toMillis());
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return add(sessionId, deadline.toEpochMilli());
    }

    private boolean add(String sessionId, long deadlineMillis) {
        return Boolean.TRUE.equals(redis.opsForZSet().addIfAbsent(KEY, sessionId, (double) deadlineMillis));
    }

    @Override
    public boolean stop(String sessionId) {
        return Long.valueOf(1).equals(redis.opsForZSet().remove(KEY, sessionId));
    }

    @Override
    public void close() {
        poller.close();
        connections.destroy();
    }
}
