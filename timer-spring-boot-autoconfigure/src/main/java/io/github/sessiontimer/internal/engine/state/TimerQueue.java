package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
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
public final class TimerQueue {

    /** An instance claims no more than its workers can begin within this time, and leaves the rest to others. */
    public static final long HORIZON = TimeUnit.MILLISECONDS.toNanos(40);

    public final TimerDefinition timer;

    /** The stages that this instance listens to. With none, its polls only sweep. */
    public final Set<String> stages;

    /** Whether its listeners return futures or publishers, and so are not expected to block. */
    public final boolean waitsWithoutThread;

    /** The most workers that the timer may hold. */
    public final int concurrency;

    public final BurstLimit burstLimit;
    public final List<TimerShard> shards;

    /** The shards on which something is due, in the order in which they get their polls. */
    public final Set<TimerShard> dueShards = new LinkedHashSet<>();

    /** Claimed, and not begun. Only {@link WaitingDeliveries} changes these two and their bytes. */
    public final Deque<Delivery> waiting = new ArrayDeque<>();

    public final Deque<Delivery> suspects = new ArrayDeque<>();
    public long waitingBytes;

    public int running;

    /** Its place in the line of timers of the same priority. Only {@link PollSchedule} sets it. */
    long placeInLine;

    /** When a poll last had to go without room, or to wait, because of busy workers or {@code max-rate}. */
    public long heldBackAt;

    /** Handlers count as slow until they have shown otherwise. */
    private long averageHandlerNanos = HORIZON;

    public TimerQueue(WatchedTimer watched, int concurrency, int shards, long now) {
        this.timer = watched.timer();
        this.stages = Set.copyOf(watched.stages());
        this.waitsWithoutThread = watched.waitsWithoutThread();
        this.concurrency = concurrency;
        this.burstLimit = new BurstLimit(timer.maxRate(), shards, now);
        this.heldBackAt = now;
        this.shards = IntStream.range(0, shards)
                .mapToObj(shard -> new TimerShard(this, shard, now))
                .toList();
    }

    public boolean isListenedTo() {
        return !stages.isEmpty();
    }

    public void recordHandlerTime(long nanos) {
        averageHandlerNanos += (Math.min(nanos, 2 * HORIZON) - averageHandlerNanos) / 8;
    }

    /** Returns how much of one worker's horizon a delivery is expected to take: above 0, and at most 1. */
    public double cost() {
        return (double) Math.max(1000, Math.min(averageHandlerNanos, HORIZON)) / HORIZON;
    }
}
