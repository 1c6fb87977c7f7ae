package io.github.sessiontimer.internal.service;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Completes the stages of asynchronous calls, and so runs the application's callbacks.
 *
 * <p>Two threads are enough for callbacks that return at once. A callback that blocks may be waiting for a stage that
 * is still in the queue, so a watchdog adds threads for as long as the queue does not move. It adds them slowly once
 * the pool is large. There is no upper limit, because such callbacks would deadlock at it. An idle pool has no threads.
 */
final class CallbackPool implements Executor, AutoCloseable {

    private static final int USUAL_THREADS = 2;
    private static final int MANY_THREADS = 256;
    private static final long STALL_MILLIS = 10;
    private static final long IDLE_SECONDS = 10;

    private final ThreadPoolExecutor pool;
    private final ScheduledThreadPoolExecutor watchdog;
    private final AtomicBoolean watching = new AtomicBoolean();

    @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // The watchdog raises the core size.
    CallbackPool(ThreadFactory threads) {
        // A call that ends after the pool has closed still has to complete its stage.
        pool = new ThreadPoolExecutor(
                USUAL_THREADS,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                SECONDS,
                new LinkedBlockingQueue<>(),
                threads,
                (task, closed) -> task.run());
        pool.allowCoreThreadTimeOut(true);
        watchdog = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
        watchdog.setKeepAliveTime(IDLE_SECONDS, SECONDS);
        watchdog.allowCoreThreadTimeOut(true);
    }

    @Override
    public void execute(Runnable completion) {
        pool.execute(completion);
        watch();
    }

    private void watch() {
        if (!watching.get() && watching.compareAndSet(false, true)) {
            checkLater(pool.getQueue().peek());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The check has no result.
    private void checkLater(@Nullable Runnable head) {
        watchdog.schedule(() -> check(head), STALL_MILLIS, MILLISECONDS);
    }

    private void check(@Nullable Runnable earlierHead) {
        Runnable head = pool.getQueue().peek();
        if (head == null) {
            pool.setCorePoolSize(USUAL_THREADS);
            watching.set(false);
            if (!pool.getQueue().isEmpty()) {
                watch();
            }
            return;
        }
        if (head == earlierHead) {
            int threads = pool.getPoolSize();
            pool.setCorePoolSize(threads + (threads < MANY_THREADS ? Math.max(USUAL_THREADS, threads / 4) : 1));
        }
        checkLater(head);
    }

    /** A callback that is still blocked after a second keeps its daemon thread, and holds up no shutdown. */
    @Override
    public void close() {
        pool.shutdown();
        try {
            pool.awaitTermination(1, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            watchdog.shutdownNow();
        }
    }
}
