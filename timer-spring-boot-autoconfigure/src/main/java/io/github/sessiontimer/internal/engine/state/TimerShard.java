package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.ClockBounds;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One timer on one shard, which is what a poll is about. Guarded by the engine's lock. */
public final class TimerShard {

    public final TimerQueue queue;
    public final int shard;

    /** How deliveries have ended here, waiting for the next poll to tell the store. */
    public final Deque<PendingSettlement> unsettled = new ArrayDeque<>();

    /** The earliest time at which something is expected to fall due. Only {@link PollSchedule} sets it. */
    public long dueAt;

    public int pollsInFlight;
    public long polledAt;

    /** When the store last answered a poll of it, or a look that covered it. */
    public long answeredAt;

    /** How many timeouts the last poll claimed. */
    public int lastClaimed;

    /** Whether the last poll left timeouts behind that were already due. */
    public boolean hasBacklog;

    public boolean lastPollFailed;

    /** What the replies to its polls have told of the store's clock. */
    public @Nullable ClockBounds clock;

    /** For how long looks have found something due here, while workers were free and no poll came back. */
    public volatile long neglectedFor;

    TimerShard(TimerQueue queue, int shard, long now) {
        this.queue = queue;
        this.shard = shard;
        this.polledAt = now;
        this.answeredAt = now;
    }

    /** Returns a time that the store's clock has not passed, or 0 before the first reply. */
    public long latestStoreTime(long now) {
        return clock == null ? 0 : now / 1000 + clock.upperOffset();
    }

    public TimerDefinition timer() {
        return queue.timer;
    }
}
