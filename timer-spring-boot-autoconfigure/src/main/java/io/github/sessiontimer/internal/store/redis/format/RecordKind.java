package io.github.sessiontimer.internal.store.redis.format;

import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Numbers;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.Placement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first byte of a record, which tells a script what it may do without the model. lib/format.lua has the same. */
public enum RecordKind {
    /** Only a deadline, which the score holds. It is written out only behind a lease. */
    PLAIN(0),
    /** The timer has ended, and only its numbers are remembered. */
    NUMBERS(1),
    /** A countdown waits for its deadline, in the schedule or in its group's queue. Beside it there are only numbers and a successor. */
    WAITING(2),
    /** The same with a lifetime, which a restart has to respect. */
    LIMITED(3),
    /** Any other entry that has a head, which comes first so that a script can claim it. */
    HEADED(4),
    /** Any other entry that has ended and has nothing in other keys, so that a script can sweep it. */
    OVER(5),
    OTHER(6),
    /** A lease, and behind it the record as it was claimed. */
    CLAIMED(7),
    /** A lease, and behind it a record that has changed since. */
    HELD(8);

    private static final List<RecordKind> ALL = List.of(values());

    private final int code;

    RecordKind(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    static RecordKind withCode(int code) {
        return ALL.get(code);
    }

    /** Returns the kind of the entry's record, leaving its lease aside. */
    public static RecordKind of(Entry entry) {
        boolean hasMore = !entry.owed.isEmpty()
                || !entry.deadLetters.isEmpty()
                || entry.fired != null
                || entry.numbers.highestPauseOrResume().isPresent();
        Countdown current = entry.current;
        Countdown successor = entry.successor;
        if (entry.head() == null) {
            if (entry.isLive() || (successor != null && reachesOtherKeys(successor, null))) {
                return OTHER;
            }
            return hasMore || successor != null ? OVER : NUMBERS;
        }
        if (hasMore || current == null || !justWaits(entry, current)) {
            return HEADED;
        }
        if (entry.numbers.equals(Numbers.NONE) && successor == null && CountdownCodec.isPlain(current)) {
            return PLAIN;
        }
        return current.lifetimeEnd.isPresent() ? LIMITED : WAITING;
    }

    private static boolean justWaits(Entry entry, Countdown current) {
        return current.waitsAs(Countdown.State.PENDING)
                && !current.isPaused()
                && LanePlace.of(entry) == null
                && current.dueAt <= Placement.LATEST
                && entry.restsOn.equals(current.sequence)
                && !reachesOtherKeys(current, current.group)
                && (entry.successor == null || !reachesOtherKeys(entry.successor, current.group));
    }

    private static boolean reachesOtherKeys(Countdown countdown, @Nullable String listedGroup) {
        return (countdown.group != null && !countdown.group.equals(listedGroup))
                || Attachments.nameOf(countdown.payload, countdown) != null;
    }
}
