package io.github.sessiontimer.internal.outbox.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The rows of one namespace in {@code session_timer_outbox_applied}. A row moves here with the state that its shard had
 * reached once it was applied, and moves back if the shard turns out not to have that state any more. A table of their
 * own keeps them out of the way of every other query.
 */
public final class AppliedRows {

    /** About the most rows that one statement moves back or deletes. */
    private static final int BATCH = 5000;

    private static final String KEPT = "id, nonce, session_key, session_id, called_at, steps";

    /** A shard of a layout with so many shards, in a generation, after so many writes. */
    public record ShardState(int shards, int shard, long generation, long writes) {}

    private final OutboxTable table;
    private final byte[] namespace;
    private final long namespaceKey;

    AppliedRows(OutboxTable table, byte[] namespace, long namespaceKey) {
        this.table = table;
        this.namespace = namespace;
        this.namespaceKey = namespaceKey;
    }

    public boolean exist() {
        return table.isOpen() && table.at().hasApplied();
    }

    /**
     * Moves up to a page of rows here.
     *
     * @param beganTimers whether their starts have each begun a timer. See {@link RowFormat#VERSION_THAT_RESTARTS}.
     */
    public void keep(List<OutboxMark> marks, ShardState state, boolean beganTimers, Instant now) {
        Location at = table.at();
        Sql insert = sql(
                "INSERT INTO " + at.applied()
                        + " (namespace_key, generation, writes, shards, shard, applied_at, version, "
                        + KEPT + ") SELECT ?, ?, ?, ?, ?, ?, "
                        + (beganTimers ? Integer.toString(RowFormat.VERSION_THAT_RESTARTS) : "version") + ", " + KEPT,
                namespaceKey,
                state.generation(),
                state.writes(),
                state.shards(),
                state.shard(),
                now.toEpochMilli());
        Sql which = sql(" WHERE id")
                .in(marks.stream().map(OutboxMark::id).toList())
                .and(" AND nonce")
                .in(marks.stream().map(OutboxMark::nonce).toList());
        move(insert, at.rows(), which, "");
    }

    /** Returns the latest state that is noted for each generation. It takes one query for each. */
    public List<ShardState> latestStates() {
        List<ShardState> states = new ArrayList<>();
        for (List<ShardState> next = latestBelow(Long.MAX_VALUE);
                !next.isEmpty();
                next = latestBelow(next.get(0).generation())) {
            states.addAll(next);
        }
        return states;
    }

    private List<ShardState> latestBelow(long generation) {
        Sql query = sql(
                "SELECT shards, shard, generation, writes FROM " + table.at().applied()
                        + " WHERE namespace_key = ? AND generation < ? ORDER BY generation DESC, writes DESC LIMIT 1",
                namespaceKey,
                generation);
        return table.connections()
                .borrow(connection -> query.query(
                        connection,
                        row -> new ShardState(row.getInt(1), row.getInt(2), row.getLong(3), row.getLong(4))));
    }

    /** Moves the rows after one count of writes and up to this state back, with their ids. Returns their number. */
    public long putBack(long afterWrites, ShardState upTo) {
        Location at = table.at();
        return inBatches("writes", () -> between(afterWrites, upTo), Integer.MAX_VALUE, which -> {
            // Only a table whose ids have begun anew can have given one of these to another row.
            Sql insert = sql(
                    (at.dialect() == Dialect.MYSQL ? "INSERT IGNORE INTO " : "INSERT INTO ") + at.rows()
                            + " (namespace, version, " + KEPT + ") SELECT ?, version, " + KEPT,
                    namespace);
            return move(
                    insert,
                    at.applied(),
                    which,
                    switch (at.dialect()) {
                        case POSTGRESQL -> " ON CONFLICT DO NOTHING";
                        case H2 -> " AND id NOT IN (SELECT id FROM " + at.rows() + ")";
                        case MYSQL -> "";
                    });
        });
    }

    /**
     * Changes the session's rows. It reads all of the table, as an index for this rare call would slow every change. It
     * writes by the primary key, as MySQL would lock each row that an update passes.
     */
    public void replaceSteps(String sessionId, byte[] steps) {
        Location at = table.at();
        Sql query = Sql.of(
                at.dialect(),
                "SELECT generation, writes, id FROM " + at.applied()
                        + " WHERE namespace_key = ? AND session_key = ? AND session_id = ?",
                namespaceKey,
                table.keyOf(sessionId),
                sessionId.getBytes(UTF_8));
        Sql.RowReader<Sql> toUpdate = row -> sql(
                "UPDATE " + at.applied()
                        + " SET steps = ? WHERE namespace_key = ? AND generation = ? AND writes = ? AND id = ?",
                steps,
                namespaceKey,
                row.getLong(1),
                row.getLong(2),
                row.getLong(3));
        for (Sql update : table.connections().borrow(connection -> query.query(connection, toUpdate))) {
            table.connections().borrow(update::update);
        }
    }

    /** Deletes the rows of this state's generation, up to it. */
    public void forget(ShardState upTo) {
        inBatches("writes", () -> between(-1, upTo), Integer.MAX_VALUE, this::delete);
    }

    /** Deletes rows that were applied before this time, in at most so many statements. Returns whether it found any. */
    public boolean forgetBefore(Instant time, int batches) {
        Supplier<Sql> old = () -> sql(" WHERE namespace_key = ? AND applied_at < ?", namespaceKey, time.toEpochMilli());
        return inBatches("applied_at", old, batches, this::delete) > 0;
    }

    private Sql between(long afterWrites, ShardState upTo) {
        return sql(
                " WHERE namespace_key = ? AND generation = ? AND writes > ? AND writes <= ?",
                namespaceKey,
                upTo.generation(),
                afterWrites,
                upTo.writes());
    }

    /** Has {@code removal} take the rows that a condition names, lowest in the column first, and adds up its counts. */
    private long inBatches(String column, Supplier<Sql> condition, int batches, Function<Sql, Integer> removal) {
        long count = 0;
        for (int batch = 0; batch < batches; batch++) {
            Sql query = sql("SELECT MAX(" + column + ") FROM (SELECT " + column + " FROM "
                            + table.at().applied())
                    .and(condition.get())
                    .and(" ORDER BY " + column + " LIMIT " + BATCH + ") AS lowest HAVING COUNT(*) > 0");
            List<Long> last = table.connections().borrow(connection -> query.query(connection, row -> row.getLong(1)));
            if (last.isEmpty()) {
                break;
            }
            count += removal.apply(condition.get().and(" AND " + column + " <= ?", last.get(0)));
        }
        return count;
    }

    private int delete(Sql which) {
        return table.connections()
                .borrow(sql("DELETE FROM " + table.at().applied()).and(which)::update);
    }

    /** Inserts and deletes in one step. The rows are locked first, so only one of several instances moves each. */
    private int move(Sql insertSelect, String from, Sql which, String unlessTaken) {
        Dialect dialect = table.at().dialect();
        if (dialect == Dialect.POSTGRESQL) {
            return table.connections()
                    .borrow(sql("WITH moved AS (DELETE FROM " + from)
                            .and(which)
                            .and(" RETURNING *) ")
                            .and(insertSelect)
                            .and(" FROM moved" + unlessTaken)::update);
        }
        Sql insert = insertSelect
                .and(" FROM " + from + (dialect == Dialect.MYSQL ? " FORCE INDEX (PRIMARY)" : ""))
                .and(which)
                .and(unlessTaken + " FOR UPDATE");
        Sql delete = sql(dialect.deleteFrom(from)).and(which);
        return table.connections().borrow(connection -> insert.updateAndThen(connection, delete));
    }

    private Sql sql(String text, Object... parameters) {
        return Sql.byIndex(table.at().dialect(), text, parameters);
    }
}
