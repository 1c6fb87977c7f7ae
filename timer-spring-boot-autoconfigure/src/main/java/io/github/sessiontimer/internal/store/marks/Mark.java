package io.github.sessiontimer.internal.store.marks;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * Lets a change be applied only once, however many instances send it. The session's shard keeps the highest position
 * that it has applied under each name, and refuses a change that is no higher with a {@link MarkRefusedException}.
 *
 * @param ledger names the feature whose keys hold the mark. The store must have been opened with it.
 * @param position above 0
 * @param after a position that must have been applied already, or 0
 * @param keptUntil when the mark is forgotten, if not after {@link #REMEMBERED}
 * @param notAfter the time past which the change is refused, as its mark might have been forgotten
 */
public record Mark(
        String ledger, String name, long position, long after, OptionalLong keptUntil, OptionalLong notAfter) {

    public static final Duration REMEMBERED = Duration.ofMinutes(10);

    /** Returns the mark of one change in a series. */
    public static Mark inSeries(String ledger, String name, long position, long after) {
        return new Mark(ledger, name, position, after, OptionalLong.empty(), OptionalLong.empty());
    }
}
