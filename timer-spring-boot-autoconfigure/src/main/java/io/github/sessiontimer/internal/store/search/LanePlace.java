package io.github.sessiontimer.internal.store.search;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Turns;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An entry's place in a lane, where its head waits instead of in the schedule if not just any poll may take it.
 *
 * <p>Each stage has a lane for what is parked, which only its listeners claim, and for the deadlines of an ordered timer,
 * whose ties go by tickets. It has another for suspects, of which an instance claims one at a time.
 *
 * @param lane the stage's stored name, which may be empty, followed by {@link #SUSPECTS} for the second kind
 * @param group each has its own part of the lane, unless the head has a ticket and so a place in its timer's one order
 */
public record LanePlace(String lane, String group, long time, long ticket) {

    public static final String SUSPECTS = "!";

    /** Returns null for an entry that is in no lane. */
    public static @Nullable LanePlace of(Entry entry) {
        Countdown head = entry.head();
        if (head == null || head.lease != null || head.isPaused()) {
            return null;
        }
        String stage = Objects.requireNonNullElse(head.stage, "");
        String group = head.group == null || head.ticket != 0 ? Turns.NO_GROUP : head.group;
        // An ordered timer's retry holds up the rest from the schedule, and is delivered alone anyway.
        if (head.isSuspect() && head.ticket == 0) {
            return new LanePlace(stage + SUSPECTS, group, head.claimableAt(), 0);
        }
        boolean waitsForTurn = head.ticket != 0 && head.state == Countdown.State.PENDING;
        return head.parked || waitsForTurn ? new LanePlace(stage, group, head.claimableAt(), head.ticket) : null;
    }

    public static boolean isOfSuspects(Entry entry) {
        LanePlace place = of(entry);
        return place != null && place.lane.endsWith(SUSPECTS);
    }
}
