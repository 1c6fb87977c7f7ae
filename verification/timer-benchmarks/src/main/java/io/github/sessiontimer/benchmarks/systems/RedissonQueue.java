package io.github.sessiontimer.benchmarks.systems;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog;
import io.github.sessiontimer.benchmarks.subject.Subject;
import io.github.sessiontimer.benchmarks.subject.Timers;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.redisson.Redisson;
import org.redisson.RedissonShutdownException;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RDelayedQueue;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** Redisson's delayed queue in front of a blocking queue, from which eight threads take. */
@SuppressWarnings("deprecation") // RDelayedQueue is deprecated, and still what people use.
public final class RedissonQueue implements Timers {

    private static final int CONSUMERS = 8;
    private static final int RESPONSE_TIMEOUT_MILLIS = 30_000;

    private final RedissonClient client;
    private final RDelayedQueue<String> delayed;

    private RedissonQueue(DeliveryLog deliveryLog) {
        Config config = new Config();
        // Its scripts can hold Redis for so long that the default timeout would end the run.
        config.useSingleServer().setAddress(RedisAddress.uri()).setTimeout(RESPONSE_TIMEOUT_MILLIS);
        client = Redisson.create(config);
        RBlockingQueue<String> due = client.getBlockingQueue("timeouts", StringCodec.INSTANCE);
        delayed = client.getDelayedQueue(due);
        for (int i = 0; i < CONSUMERS; i++) {
            new Thread(() -> consume(due, deliveryLog), "consumer-" + i).start();
        }
    }

    public static void main(String[] args) {
        Subject.serve(RedissonQueue::new);
    }

    private static void consume(RBlockingQueue<String> due, DeliveryLog deliveryLog) {
        try {
            while (true) {
                deliveryLog.record(due.take());
            }
        } catch (InterruptedException | RedissonShutdownException end) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public boolean start(String sessionId) {
        delayed.offer(sessionId, LONG_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        return true;
    }

    @Override
    public boolean startAt(String sessionId, Instant deadline) {
        long delay = Math.max(0, deadline.toEpochMilli() - System.currentTimeMillis());
        delayed.offer(sessionId, delay, TimeUnit.MILLISECONDS);
        return true;
    }

    @Override
    public boolean stop(String sessionId) {
        return delayed.remove(sessionId);
    }

    @Override
    public void close() {
        delayed.destroy();
        client.shutdown(0, 1, TimeUnit.SECONDS);
    }
}
