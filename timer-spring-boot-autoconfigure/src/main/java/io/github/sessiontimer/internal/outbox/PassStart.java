package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.outbox.table.OutboxTable.Position;
import io.github.sessiontimer.internal.outbox.table.OutboxTable.Range;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides where the relay's passes begin. That is the lowest id, as a row with a low id can commit late.
 *
 * <p>But while any old snapshot is open, the database keeps deleted rows, and such a pass walks all of them. So a slow
 * poll draws an id. Once the next poll has read what lies below it, later ones begin there. Only now and then does one
 * return to the lowest id, for the rows of transactions that stayed open for longer than that.
 */
final class PassStart {

    private static final int POLLS_PER_RETURN = 30;

    /** How much longer than a query that walks nothing a slow one takes. */
    private static final Duration SLOW = Duration.ofMillis(5);

    private final OutboxTable table;

    private volatile Range current = Range.ALL;
    private @Nullable Long drawnId;
    private Duration roundTrip = Duration.ZERO;
    private long polls;

    PassStart(OutboxTable table) {
        this.table = table;
    }

    /** Returns where rows are known to lie. Any thread may ask. */
    Range current() {
        return current;
    }

    /** Has passes begin at the lowest id again, as old rows may have returned. */
    void reset() {
        current = Range.ALL;
        drawnId = null;
    }

    /** Returns what this poll has to read. */
    Range ofNextPoll() {
        if (++polls % POLLS_PER_RETURN != 0) {
            return current;
        }
        roundTrip = Duration.ZERO;
        return Range.ALL;
    }

    /**
     * Notes that a poll has read its whole range.
     *
     * @param took the time of its last query
     * @param waiting the rows that it could not apply
     */
    void pollEnded(Range read, Duration took, List<Position> waiting) {
        boolean slow = isSlow(took);
        if (waiting.size() >= OutboxTable.PAGE || (!slow && read.equals(Range.ALL))) {
            reset();
            return;
        }
        long afterId = drawnId != null ? drawnId : current.afterId();
        current = new Range(
                afterId, waiting.stream().filter(row -> row.id() <= afterId).toList());
        drawnId = slow ? table.drawId() : null;
    }

    private boolean isSlow(Duration took) {
        if (took.minus(roundTrip).compareTo(SLOW) > 0) {
            // The best of three, as one hiccup would hide slow polls until the next return.
            roundTrip = Collections.min(List.of(timeEmptyQuery(), timeEmptyQuery(), timeEmptyQuery()));
        }
        return took.minus(roundTrip).compareTo(SLOW) > 0;
    }

    private Duration timeEmptyQuery() {
        return table.positionsAfter(Long.MAX_VALUE - 1).took();
    }
}
