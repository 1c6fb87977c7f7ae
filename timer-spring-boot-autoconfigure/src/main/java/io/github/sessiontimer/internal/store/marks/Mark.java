package io.github.sessiontimer.internal.store.marks;

import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Lets a change be applied only once, however many instances send it. The session's shard keeps the highest position
 * that it has applied under each name, and refuses a change that is no higher with a {@link MarkRefusedException}.
 *
 * @param ledger names the feature whose keys hold the mark. The store must have been opened with it.
 * @param position above 0
 * @param after a position that must have been applied already, or 0
 * @param keptUntil when the mark is forgotten, if not after {@link #REMEMBERED}
 * @param validity outside which the change is refused as late
 */
public record Mark(
        String ledger,
        String name,
        long position,
        long after,
        OptionalLong keptUntil,
        @Nullable Validity validity) {

    /**
     * When a shard may take a change. After {@code notAfter}, its mark might have been forgotten. Before
     * {@code notBefore}, the clock has been set back. In another generation, changes before it may have been lost.
     */
    public record Validity(long notBefore, long notAfter, OptionalLong generation) {}

    public static final Duration REMEMBERED = Duration.ofMinutes(10);

    /** Returns the mark of one change in a series. */
    public static Mark inSeries(String ledger, String name, long position, long after) {
        return new Mark(ledger, name, position, after, OptionalLong.empty(), null);
    }
}
