package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Runs one session's calls one after the other. It is for calls that take several steps, where a later call could otherwise overtake an
 * earlier one.
 */
public final class SessionOrder {

    private static final int MAX_CALLS = 100_000;
    private static final long MAX_BYTES = 64L << 20;

    private final Map<String, CompletableFuture<?>> lastCalls = new ConcurrentHashMap<>();
    private final long commandTimeoutNanos;
    private int heldCalls;
    private long heldBytes;

    public SessionOrder(Duration commandTimeout) {
        this.commandTimeoutNanos = commandTimeout.toNanos();
    }

    public boolean isBusy(String sessionId) {
        return lastCalls.containsKey(sessionId);
    }

    public <T> CompletableFuture<T> next(String sessionId, long bytes, Supplier<CompletableFuture<T>> call) {
        if (!admit(bytes)) {
            return refusal("Too many calls are waiting for Redis: the limit is 100,000 calls and 64 MiB.");
        }
        long acceptedAt = System.nanoTime();
        Supplier<CompletableFuture<T>> inTime = () -> System.nanoTime() - acceptedAt < commandTimeoutNanos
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
            release(bytes);
        });
    }

    private synchronized boolean admit(long bytes) {
        if (heldCalls == MAX_CALLS || heldBytes + bytes > MAX_BYTES) {
            return false;
        }
        heldCalls++;
        heldBytes += bytes;
        return true;
    }

    private synchronized void release(long bytes) {
        heldCalls--;
        heldBytes -= bytes;
    }

    private static <T> CompletableFuture<T> refusal(String why) {
        return CompletableFuture.failedFuture(new TimerStoreUnavailableException(why, false, null));
    }
}
