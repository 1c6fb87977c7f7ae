package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * A chat desk on the recipe, as teams write it. A message is three blocking calls: ZREM from one sorted set, ZADD NX to
 * the other, and HSET of its number and payload. They are not atomic, and the number is stored but not checked.
 */
public final class DeskRecipe implements Timers {

    private static final String CHATS = "chats";

    private final AtomicLong messages = new AtomicLong();
    private final LettuceConnectionFactory connections = RedisAddress.connectionFactory();
    private final StringRedisTemplate redis = new StringRedisTemplate(connections);
    private final RecipePoller poller;

    private DeskRecipe(DeliveryLog deliveryLog) {
        poller = new RecipePoller(redis, List.of(Desk.CUSTOMER_IDLE, Desk.AGENT_REPLY), deliveryLog);
    }

    public static void main(String[] args) {
        Subject.serve(DeskRecipe::new);
    }

    @Override
    public boolean start(String sessionId) {
        return startAt(sessionId, Instant.now().plus(LONG_TIMEOUT));
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        return message(sessionId, Desk.AGENT_REPLY, Desk.CUSTOMER_IDLE, deadline);
    }

    @Override
    public boolean stop(String sessionId) {
        return message(
                sessionId, Desk.CUSTOMER_IDLE, Desk.AGENT_REPLY, Instant.now().plus(LONG_TIMEOUT));
    }

    /** A stop that failed shows at the chat's next message, whose start then finds the timer running. */
    private boolean message(String sessionId, String stopped, String started, Instant deadline) {
        redis.opsForZSet().remove(stopped, sessionId);
        Boolean added = redis.opsForZSet().addIfAbsent(started, sessionId, (double) deadline.toEpochMilli());
        redis.opsForHash().put(CHATS, sessionId, messages.incrementAndGet() + ":" + Desk.PAYLOAD);
        return Boolean.TRUE.equals(added);
    }

    @Override
    public void close() {
        poller.close();
        connections.destroy();
    }
}
