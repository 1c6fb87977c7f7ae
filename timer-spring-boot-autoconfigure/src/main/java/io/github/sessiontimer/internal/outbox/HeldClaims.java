package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.poll.Settlement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Claims that go back to the store without a delivery, and so without using an attempt. Those of a session with a row
 * that cannot be applied are first held for a moment, or they would be claimed again at once, ahead of all others.
 */
final class HeldClaims {

    private record Place(String timer, int shard) {}

    private record Held(Poll poll, List<Claim> claims, long until) {}

    private static final Duration RETRY_PAUSE = Duration.ofMillis(200);

    private final TimerStore store;
    private final LongSupplier nanoTime;
    private final Map<Place, Deque<Held>> held = new HashMap<>();

    HeldClaims(TimerStore store, LongSupplier nanoTime) {
        this.store = store;
        this.nanoTime = nanoTime;
    }

    /** A release that the store fails is tried again with a later poll. Its token makes a repeat harmless. */
    CompletableFuture<?> release(Poll poll, List<Claim> claims) {
        List<Settlement> releases = claims.stream().map(Settlement::release).toList();
        return store.poll(poll.onlySettling(releases, store.clock().latestTime(poll.shard())))
                .whenComplete((reply, failure) -> {
                    if (failure != null) {
                        hold(poll, claims, RETRY_PAUSE);
                    }
                });
    }

    synchronized void hold(Poll poll, List<Claim> claims, Duration span) {
        held.computeIfAbsent(new Place(poll.timer().name(), poll.shard()), first -> new ArrayDeque<>())
                .add(new Held(
                        poll.onlySettling(List.of(), 0),
                        claims.stream().map(Claim::withoutLargePayload).toList(),
                        nanoTime.getAsLong() + span.toNanos()));
    }

    /** Returns the microseconds until {@link #releaseDue} has something to do, or {@link Poll#NEVER}. */
    synchronized long untilRelease(TimerDefinition timer, int shard) {
        Deque<Held> batches = held.get(new Place(timer.name(), shard));
        return batches == null || batches.isEmpty()
                ? Poll.NEVER
                : Math.max(0, (batches.getFirst().until() - nanoTime.getAsLong()) / 1000);
    }

    void releaseDue(TimerDefinition timer, int shard) {
        for (Held due = takeDue(timer, shard); due != null; due = takeDue(timer, shard)) {
            var unused = release(due.poll(), due.claims());
        }
    }

    private synchronized @Nullable Held takeDue(TimerDefinition timer, int shard) {
        return untilRelease(timer, shard) > 0
                ? null
                : Objects.requireNonNull(held.get(new Place(timer.name(), shard)))
                        .removeFirst();
    }

    /** Waits for at most the command timeout. */
    void releaseAll(Duration commandTimeout) {
        List<Held> all;
        synchronized (this) {
            all = held.values().stream().flatMap(Deque::stream).toList();
            held.clear();
        }
        CompletableFuture.allOf(all.stream()
                        .map(batch -> release(batch.poll(), batch.claims()))
                        .toArray(CompletableFuture[]::new))
                .orTimeout(commandTimeout.toNanos(), TimeUnit.NANOSECONDS)
                .exceptionally(failure -> null)
                .join();
    }
}
