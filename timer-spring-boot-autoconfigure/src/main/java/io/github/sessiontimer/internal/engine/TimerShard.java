package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.Poll;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One shard of one timer, as the poller sees it. At most one poll of it is in flight. Guarded by the engine's lock. */
final class TimerShard {

    /** A span that is as good as for ever, and safe to add to a time. */
    static final long NEVER = Long.MAX_VALUE / 4;

    final TimerQueue queue;
    final int shard;

    /** Deliveries that have ended here, which the store has not been told of yet. */
    final Deque<Delivery> unsettled = new ArrayDeque<>();

    @Nullable
    Poll inFlight;

    long sentAt;
    long answeredAt;
    /** When it was last given room, so that feeds take turns. */
    long servedAt;
    /** When it is polled even if nothing is known to be due. */
    long routineAt;
    /** The error of the last poll, if that failed. */
    @Nullable
    String failure;

    private boolean expecting;
    private long dueAt;

    TimerShard(TimerQueue queue, int shard, long now) {
        this.queue = queue;
        this.shard = shard;
        this.answeredAt = now;
        this.routineAt = now;
    }

    /** Keeps the earliest of the times that it is told. */
    boolean expectAt(long time) {
        boolean earlier = !expecting || time - dueAt < 0;
        if (earlier) {
            expecting = true;
            dueAt = time;
        }
        return earlier;
    }

    /** Called as a poll leaves, so that a hint that overtakes its reply is kept. */
    void forgetExpectation() {
        expecting = false;
    }

    /** Returns {@link Long#MAX_VALUE} if nothing is expected. */
    long untilDue(long now) {
        return expecting ? dueAt - now : Long.MAX_VALUE;
    }
}
