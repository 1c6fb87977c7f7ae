package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One timer's claimed timeouts that wait for a worker, and how slow its handlers are. Guarded by the engine's lock. */
final class TimerQueue {

    /** An instance holds no more than its workers can begin within this time, and leaves the rest to others. */
    static final long HORIZON = TimeUnit.MILLISECONDS.toNanos(40);

    final TimerDefinition timer;
    final Set<String> stages;

    /** One feed for each shard. */
    final List<TimerShard> shards;

    /**
     * A second feed of an only shard, which is polled just while there is a backlog. Without it the store would stand
     * idle while each batch is read and the next poll written.
     */
    final @Nullable TimerShard relief;

    /** The shards' feeds and the relief. */
    final List<TimerShard> feeds;

    final Deque<Delivery> waiting = new ArrayDeque<>();
    final Deque<Delivery> suspects = new ArrayDeque<>();
    int running;

    /** Handlers count as slow until they have shown otherwise. */
    private long averageNanos = HORIZON;

    TimerQueue(Subscription subscription, int shards, long now) {
        this.timer = subscription.timer();
        this.stages = Set.copyOf(subscription.stages());
        this.shards = IntStream.range(0, shards)
                .mapToObj(shard -> new TimerShard(this, shard, now))
                .toList();
        this.relief = shards == 1 && !timer.ordered() ? new TimerShard(this, 0, now) : null;
        this.feeds = relief == null ? this.shards : List.of(this.shards.get(0), relief);
        if (relief != null) {
            relief.routineAt = now + TimerShard.NEVER;
        }
    }

    void recordHandlerTime(long nanos) {
        averageNanos += (Math.min(nanos, 2 * HORIZON) - averageNanos) / 8;
    }

    /** Returns how much of one worker's horizon a delivery is expected to take: above 0, and at most 1. */
    double cost() {
        return (double) Math.max(1000, Math.min(averageNanos, HORIZON)) / HORIZON;
    }
}
