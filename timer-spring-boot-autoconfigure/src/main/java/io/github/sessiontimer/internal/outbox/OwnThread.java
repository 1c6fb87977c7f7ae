package io.github.sessiontimer.internal.outbox;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/**
 * Does a caller's work with the database on a thread of the outbox. On the caller's own, a routing {@code DataSource}
 * would lend a connection to its tenant's database or schema.
 */
final class OwnThread implements AutoCloseable {

    private final ExecutorService thread;

    OwnThread(ExecutorService thread) {
        this.thread = thread;
    }

    void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** Waits for the work, and throws what it throws. */
    <T> T call(Supplier<T> work) {
        Future<T> result = thread.submit(work::get);
        try {
            return result.get();
        } catch (InterruptedException e) {
            result.cancel(false);
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for the outbox's database", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
    }
}
