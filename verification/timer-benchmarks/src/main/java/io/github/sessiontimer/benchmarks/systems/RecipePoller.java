package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/**
 * The delivering half of the recipe: every 100 ms, a script takes and deletes all that is due. It calls the handler on
 * its polling thread, with no event, lease or metric in between. A slow handler gets as many threads as Session Timer has.
 */
final class RecipePoller implements AutoCloseable {

    private static final long INTERVAL_MILLIS = 100;
    private static final int WORKERS = 8;

    @SuppressWarnings("rawtypes") // A class literal cannot say List<String>.
    private static final RedisScript<List> TAKE_DUE = RedisScript.of("""
            local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
            if #due > 0 then
              redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', ARGV[1])
            end
            return due
            """, List.class);

    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private final long handlerMillis = Long.getLong(Starter.HANDLER_MILLIS_PROPERTY, 0);
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    private final ScheduledFuture<?> polling;

    RecipePoller(StringRedisTemplate redis, List<String> keys, DeliveryLog deliveryLog) {
        polling = scheduler.scheduleAtFixedRate(
                () -> keys.forEach(key -> poll(redis, key, deliveryLog)), 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void poll(StringRedisTemplate redis, String key, DeliveryLog deliveryLog) {
        for (Object sessionId : redis.execute(TAKE_DUE, List.of(key), Long.toString(System.currentTimeMillis()))) {
            if (handlerMillis == 0) {
                deliveryLog.record((String) sessionId);
            } else {
                workers.execute(() -> {
                    WallClock.sleepUntil(WallClock.now() + handlerMillis * 1000);
                    deliveryLog.record((String) sessionId);
                });
            }
        }
    }

    @Override
    public void close() {
        polling.cancel(false);
        scheduler.shutdown();
        workers.shutdownNow();
    }
}
