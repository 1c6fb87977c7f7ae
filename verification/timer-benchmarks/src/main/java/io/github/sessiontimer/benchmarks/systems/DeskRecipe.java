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

    /** How the three commands of a message reach Redis. */
    interface Sender {
        /** Returns whether the ZADD has added the session. */
        boolean send(StringRedisTemplate redis, Message message);
    }

    /** One message: the sorted sets that it stops and starts, and what it stores under {@link #CHATS}. */
    record Message(String sessionId, String stopped, String started, long deadlineMillis, String value) {}

    static final String CHATS = "chats";

    private final AtomicLong messages = new AtomicLong();
    private final LettuceConnectionFactory connections = RedisAddress.connectionFactory();
    private final StringRedisTemplate redis = new StringRedisTemplate(connections);
    private final RecipePoller poller;
    private final Sender sender;

    DeskRecipe(DeliveryLog deliveryLog, Sender sender) {
        this.sender = sender;
        poller = new RecipePoller(redis, List.of(Desk.CUSTOMER_IDLE, Desk.AGENT_REPLY), deliveryLog);
    }

    public static void main(String[] args) {
        Subject.serve(deliveryLog -> new DeskRecipe(deliveryLog, DeskRecipe::sendOneByOne));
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
        String value = messages.incrementAndGet() + ":" + Desk.PAYLOAD;
        return sender.send(redis, new Message(sessionId, stopped, started, deadline.toEpochMilli(), value));
    }

    private static boolean sendOneByOne(StringRedisTemplate redis, Message message) {
        redis.opsForZSet().remove(message.stopped(), message.sessionId());
        Boolean added = redis.opsForZSet()
                .addIfAbsent(message.started(), message.sessionId(), (double) message.deadlineMillis());
        redis.opsForHash().put(CHATS, message.sessionId(), message.value());
        return Boolean.TRUE.equals(added);
    }

    @Override
    public void close() {
        poller.close();
        connections.destroy();
    }
}
