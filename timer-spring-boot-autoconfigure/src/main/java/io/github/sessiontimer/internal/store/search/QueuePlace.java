package io.github.sessiontimer.internal.store.search;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import org.jspecify.annotations.Nullable;

/** An entry's place in its group's queue, where its head waits instead of in the schedule, so that groups can take turns. */
public record QueuePlace(String group, boolean retry, long time) {

    /** Returns null for an entry that is in no queue. One with a ticket keeps its place in its timer's one order. */
    public static @Nullable QueuePlace of(Entry entry) {
        Countdown head = entry.head();
        if (head == null
                || head.group == null
                || head.lease != null
                || head.isPaused()
                || head.ticket != 0
                || LanePlace.of(entry) != null) {
            return null;
        }
        return new QueuePlace(
                head.group, head.state == Countdown.State.RETRYING, Math.min(head.claimableAt(), Placement.LATEST));
    }
}
