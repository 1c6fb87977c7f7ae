package io.github.sessiontimer.internal.outbox;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledExecutorService;

/** Applies the rows of claimed sessions, on one thread. The batches that wait for that thread share one query. */
final class ClaimChecker implements AutoCloseable {

    private record Check(List<Long> sessionKeys, CompletableFuture<Set<Long>> waiting) {}

    private final RowApplier applier;
    private final ScheduledExecutorService thread;
    private final Queue<Check> checks = new ConcurrentLinkedQueue<>();

    ClaimChecker(RowApplier applier, ScheduledExecutorService thread) {
        this.thread = thread;
        this.applier = applier;
    }

    /** The future has the keys of the sessions that still have a row to apply, and fails if the database does. */
    CompletableFuture<Set<Long>> check(List<Long> sessionKeys) {
        Check check = new Check(sessionKeys, new CompletableFuture<>());
        checks.add(check);
        thread.execute(this::runWaitingChecks);
        return check.waiting();
    }

    private void runWaitingChecks() {
        List<Check> taken = new ArrayList<>();
        List<Long> keys = new ArrayList<>();
        for (Check check = checks.poll(); check != null; check = checks.poll()) {
            taken.add(check);
            keys.addAll(check.sessionKeys());
        }
        try {
            Set<Long> waiting = applier.apply(keys).waiting;
            taken.forEach(check -> check.waiting().complete(waiting));
        } catch (RuntimeException | Error e) {
            taken.forEach(check -> check.waiting().completeExceptionally(e));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
