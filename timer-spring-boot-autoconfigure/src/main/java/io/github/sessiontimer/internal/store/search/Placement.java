package io.github.sessiontimer.internal.store.search;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import org.jspecify.annotations.Nullable;

/** An entry's place in its timer's schedule, where polls find it. */
public record Placement(Band band, long time) {

    /** In the year 2112. A later deadline is stored as it is, but has this place. */
    public static final long LATEST = (1L << 52) - 1;

    /** The parts of a schedule, and what the time means in each. */
    public enum Band {
        /** When the entry is forgotten. */
        ENDED,
        /** When the lease runs out. */
        FIRING,
        /** The deadline. */
        PENDING,
        /** When the next attempt is due. */
        RETRYING
    }

    /** Returns null for an entry that is empty, paused, in a lane or a group's queue, or has only dead letters. */
    public static @Nullable Placement of(Entry entry) {
        Countdown head = entry.head();
        if (head == null) {
            return entry.forgetAt == 0 ? null : new Placement(Band.ENDED, entry.forgetAt);
        }
        if (head.lease != null) {
            return new Placement(Band.FIRING, head.lease.endsAt());
        }
        if (head.isPaused() || LanePlace.of(entry) != null || QueuePlace.of(entry) != null) {
            return null;
        }
        Band band = head.state == Countdown.State.PENDING ? Band.PENDING : Band.RETRYING;
        return new Placement(band, Math.min(head.claimableAt(), LATEST));
    }
}
