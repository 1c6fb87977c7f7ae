package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * This instance's state for one timer: the deliveries that wait for a worker, the shards that wait for a poll, and how
 * slow the handlers are. Guarded by the engine's lock.
 */
final class TimerQueue {

    /** An instance claims no more than its workers can begin within this time, and leaves the rest to others. */
    static final long HORIZON = TimeUnit.MILLISECONDS.toNanos(40);

    final TimerDefinition timer;

    /** The stages that this instance listens to. With none, its polls only sweep. */
    final Set<String> stages;

    /** The most workers that the timer may hold. */
    final int concurrency;

    final BurstLimit burstLimit;
    final List<TimerShard> shards;

    /** The shards on which something is due, in the order in which they get their polls. */
    final Set<TimerShard> dueShards = new LinkedHashSet<>();

    /** Claimed, and not begun. Only {@link WaitingDeliveries} changes these two and their bytes. */
    final Deque<Delivery> waiting = new ArrayDeque<>();

    final Deque<Delivery> suspects = new ArrayDeque<>();
    long waitingBytes;

    int running;

    /** Its place in the line of timers of the same priority. Only {@link PollSchedule} sets it. */
    long placeInLine;

    /** When a poll last had to go without room, or to wait, because of busy workers or {@code max-rate}. */
    long heldBackAt;

    /** Handlers count as slow until they have shown otherwise. */
    private long averageHandlerNanos = HORIZON;

    TimerQueue(WatchedTimer watched, int concurrency, int shards, long now) {
        this.timer = watched.timer();
        this.stages = Set.copyOf(watched.stages());
        this.concurrency = concurrency;
        this.burstLimit = new BurstLimit(timer.maxRate(), shards, now);
        this.heldBackAt = now;
        this.shards = IntStream.range(0, shards)
                .mapToObj(shard -> new TimerShard(this, shard, now))
                .toList();
    }

    boolean isListenedTo() {
        return !stages.isEmpty();
    }

    void recordHandlerTime(long nanos) {
        averageHandlerNanos += (Math.min(nanos, 2 * HORIZON) - averageHandlerNanos) / 8;
    }

    /** Returns how much of one worker's horizon a delivery is expected to take: above 0, and at most 1. */
    double cost() {
        return (double) Math.max(1000, Math.min(averageHandlerNanos, HORIZON)) / HORIZON;
    }
}
