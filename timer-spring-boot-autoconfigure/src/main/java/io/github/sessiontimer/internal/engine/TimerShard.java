package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerDefinition;
import java.util.ArrayDeque;
import java.util.Deque;

/** One timer on one shard, which is what a poll is about. Guarded by the engine's lock. */
final class TimerShard {

    final TimerQueue queue;
    final int shard;

    /** How deliveries have ended here, waiting for the next poll to tell the store. */
    final Deque<PendingSettlement> unsettled = new ArrayDeque<>();

    /** The earliest time at which something is expected to fall due. Only {@link PollSchedule} sets it. */
    long dueAt;

    int pollsInFlight;
    long polledAt;

    /** When the store last answered a poll of it, or a look that covered it. */
    long answeredAt;

    /** How many timeouts the last poll claimed. */
    int lastClaimed;

    /** Whether the last poll left timeouts behind that were already due. */
    boolean hasBacklog;

    boolean lastPollFailed;

    /** For how long looks have found something due here, while workers were free and no poll came back. */
    volatile long neglectedFor;

    TimerShard(TimerQueue queue, int shard, long now) {
        this.queue = queue;
        this.shard = shard;
        this.polledAt = now;
        this.answeredAt = now;
    }

    TimerDefinition timer() {
        return queue.timer;
    }
}
