package io.github.sessiontimer.internal.adoption;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Runs one session's calls one after the other. They take several steps each, and could otherwise overtake. */
final class SessionOrder {

    private static final int MAX_CALLS = 100_000;

    private final Map<String, CompletableFuture<?>> lastCalls = new ConcurrentHashMap<>();
    private final Semaphore room = new Semaphore(MAX_CALLS);
    private final long patience;

    SessionOrder(Duration commandTimeout) {
        this.patience = commandTimeout.toNanos();
    }

    boolean isBusy(String sessionId) {
        return lastCalls.containsKey(sessionId);
    }

    <T> CompletableFuture<T> next(String sessionId, Supplier<CompletableFuture<T>> call) {
        if (!room.tryAcquire()) {
            return refusal("Too many calls are waiting for Redis: the limit is 100,000 calls.");
        }
        long acceptedAt = System.nanoTime();
        Supplier<CompletableFuture<T>> inTime = () -> System.nanoTime() - acceptedAt < patience
                ? call.get()
                : refusal("Redis did not answer within session-timer.command-timeout. The call has had no effect.");
        // The gate keeps the call from beginning while the lock is held.
        CompletableFuture<Boolean> gate = new CompletableFuture<>();
        CompletableFuture<T> result;
        synchronized (lastCalls) {
            result = lastCalls
                    .getOrDefault(sessionId, gate)
                    .handle((before, failure) -> true)
                    .thenCombine(gate, (ended, open) -> true)
                    .thenCompose(turn -> inTime.get());
            lastCalls.put(sessionId, result);
        }
        gate.complete(true);
        return result.whenComplete((value, failure) -> {
            lastCalls.remove(sessionId, result);
            room.release();
        });
    }

    private static <T> CompletableFuture<T> refusal(String why) {
        return CompletableFuture.failedFuture(new TimerStoreUnavailableException(why, false, null));
    }
}
