package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.outbox.table.OutboxMark;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.marks.Marks;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * The marks by which the store takes each row once.
 *
 * <p>A row's mark is written with its change, and stays until someone has seen that the row is gone. It is then forgotten
 * after {@link #MARK_OUTLIVES_ROW}. By then every copy of the row is older than {@link #ROW_IS_FRESH_FOR}, and the store
 * refuses it.
 */
public record OutboxMarks(Marks marks) {

    public static final String LEDGER = "outbox";

    private static final Duration ROW_IS_FRESH_FOR = Duration.ofSeconds(10);
    private static final Duration MARK_OUTLIVES_ROW = Duration.ofSeconds(15);

    /** A clock that is further behind a time which it had passed has been set back. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(1);

    /** A time that no clock reaches. With a table's identity added, it still fits a double. */
    private static final long WHILE_ROW_MAY_EXIST = 8_000_000_000_000_000L;

    /**
     * Returns the mark of a row of the table with this identity.
     *
     * @param readAt a time before the row was last seen in its table
     * @param generation the only one of the shard that may take the row, if it matters
     */
    static Mark of(long table, OutboxMark row, long readAt, OptionalLong generation) {
        Mark.Validity validity =
                new Mark.Validity(readAt - Micros.of(CLOCK_SLACK), readAt + Micros.of(ROW_IS_FRESH_FOR), generation);
        return new Mark(LEDGER, nameOf(row), 1, 0, OptionalLong.of(WHILE_ROW_MAY_EXIST + table), validity);
    }

    private static String nameOf(OutboxMark row) {
        return row.id() + " " + row.nonce();
    }

    /** Lists a page of the table's marks whose rows may exist. A service can tell only of its own table what is gone. */
    CompletableFuture<List<OutboxMark>> list(int shard, long table, int offset, int limit) {
        return marks.keptUntil(shard, LEDGER, WHILE_ROW_MAY_EXIST + table, offset, limit)
                .thenApply(names -> names.stream()
                        .map(name -> name.split(" ", 2))
                        .map(words -> new OutboxMark(Long.parseLong(words[0]), Long.parseLong(words[1])))
                        .toList());
    }

    /** Lets the marks of up to 500 rows expire, which must have been deleted. */
    CompletableFuture<Void> expireMarks(int shard, List<OutboxMark> rows) {
        return marks.keepFor(
                shard, LEDGER, rows.stream().map(OutboxMarks::nameOf).toList(), MARK_OUTLIVES_ROW);
    }

    /** The turn to relay a table's backlog only saves work: two relays at once do no harm. See {@link Marks#takeTurn}. */
    CompletableFuture<Long> takeRelayTurn(long table, long heldUntil, Duration span) {
        return marks.takeTurn(LEDGER, "relay " + table, heldUntil, span);
    }
}
