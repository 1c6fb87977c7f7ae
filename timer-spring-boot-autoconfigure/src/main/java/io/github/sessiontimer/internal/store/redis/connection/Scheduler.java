package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The store's one timer thread, for pauses between attempts and for deadlines. Its tasks never block. */
public final class Scheduler implements AutoCloseable {

    private final ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "session-timer-scheduler");
        thread.setDaemon(true);
        return thread;
    });

    public Scheduler() {
        executor.setRemoveOnCancelPolicy(true);
    }

    /** Does nothing once closed. */
    public void after(Duration delay, Runnable task) {
        var unused = schedule(delay, task);
    }

    public CompletableFuture<?> pause(Duration delay) {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        if (schedule(delay, () -> over.complete(true)) == null) {
            over.completeExceptionally(Failures.closed(false));
        }
        return over;
    }

    /** Returns a future that fails if the call has not ended in time, and only with a SessionTimerException. */
    public <T> CompletableFuture<T> within(Duration timeout, CompletableFuture<T> call) {
        CompletableFuture<T> bounded = new CompletableFuture<>();
        Future<?> deadline = schedule(
                timeout,
                () -> bounded.completeExceptionally(new TimerStoreUnavailableException(
                        "Redis did not answer within session-timer.command-timeout.", true, null)));
        if (deadline == null) {
            return CompletableFuture.failedFuture(Failures.closed(false));
        }
        var unused = call.whenComplete((value, failure) -> {
            deadline.cancel(false);
            if (failure == null) {
                bounded.complete(value);
            } else {
                bounded.completeExceptionally(Failures.ofCommand(failure));
            }
        });
        return bounded;
    }

    private @Nullable Future<?> schedule(Duration delay, Runnable task) {
        try {
            return executor.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException closed) {
            return null;
        }
    }

    /** Runs what is still scheduled at once, so that nobody waits for a deadline that will never come. */
    @Override
    public void close() {
        List<Runnable> left = List.copyOf(executor.getQueue());
        executor.shutdown();
        left.forEach(Runnable::run);
        executor.shutdownNow();
    }
}
