package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.Ledger;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/**
 * The plain recipe: a sorted set of deadlines, and a script that takes and deletes all that is due at a fixed rate. It
 * calls the handler on its polling thread, with no event, lease or metric in between.
 */
public final class Recipe implements Timers {

    private static final String KEY = "timeouts";

    @SuppressWarnings("rawtypes") // A class literal cannot say List<String>.
    private static final RedisScript<List> TAKE_DUE = RedisScript.of("""
            local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
            if #due > 0 then
              redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
            end
            return due
            """, List.class);

    private final LettuceConnectionFactory connections = Address.connectionFactory();
    private final StringRedisTemplate redis = new StringRedisTemplate(connections);
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final ScheduledFuture<?> polling;

    private Recipe(Ledger ledger, long pollMillis) {
        polling = scheduler.scheduleAtFixedRate(() -> poll(ledger), 0, pollMillis, TimeUnit.MILLISECONDS);
    }

    /** Takes the milliseconds between polls. */
    public static void main(String[] args) {
        Subject.serve(ledger -> new Recipe(ledger, Long.parseLong(args[0])));
    }

    private void poll(Ledger ledger) {
        for (Object sessionId : redis.execute(TAKE_DUE, List.of(KEY), Long.toString(System.currentTimeMillis()))) {
            ledger.record((String) sessionId);
        }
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
        polling.cancel(false);
        scheduler.shutdown();
        connections.destroy();
    }
}
