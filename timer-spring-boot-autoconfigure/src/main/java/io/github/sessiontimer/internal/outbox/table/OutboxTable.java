package io.github.sessiontimer.internal.outbox.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.config.OutboxProperties.SchemaInitialization;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.store.OutboxMark;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The rows of one namespace in {@code session_timer_outbox}. Session ids are stored as bytes, so no collation can take
 * two for one. They are looked up by their {@linkplain #keyOf key}, which keeps the index small.
 */
public final class OutboxTable {

    /** The most rows, keys or marks in one statement. */
    public static final int PAGE = 500;

    /** Longer steps are fetched one by one, up to {@link #MAX_FETCHED_BYTES} for a page, so that the heap stays flat. */
    private static final int MAX_INLINE_BYTES = 8 << 10;

    private static final int MAX_FETCHED_BYTES = 4 << 20;
    private static final int MAX_NAMESPACE_BYTES = 512;
    private static final int MAX_ERROR_LENGTH = 1000;
    private static final byte[] NO_STEPS = {};

    private final OutboxConnections connections;
    private final Dialect dialect;
    private final JdbcTemplate inTransaction;
    private final byte[] namespace;
    private final long identity;

    public OutboxTable(OutboxConnections connections, String namespace, SchemaInitialization initialization) {
        this.connections = connections;
        this.dialect = connections.dialect;
        this.inTransaction = new JdbcTemplate(connections.dataSource);
        this.namespace = namespace.getBytes(UTF_8);
        if (this.namespace.length > MAX_NAMESPACE_BYTES) {
            throw new SetupException(
                    "The namespace is too long for the outbox.", "Keep session-timer.namespace within 512 bytes.");
        }
        this.identity = connections.borrow(connection -> OutboxSchema.prepare(connection, dialect, initialization));
    }

    public OutboxConnections connections() {
        return connections;
    }

    /** Returns what tells this table from that of another database. */
    public long identity() {
        return identity;
    }

    /** Returns the first 8 bytes of the SHA-256 of the namespace, a zero byte and the session id. This is stored. */
    public long keyOf(String sessionId) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(namespace);
            digest.update((byte) 0);
            return ByteBuffer.wrap(digest.digest(sessionId.getBytes(UTF_8))).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /** Writes a row in the thread's transaction, and fails as any other statement of that transaction would. */
    public void insert(long sessionKey, String sessionId, long calledAt, byte[] steps) {
        inTransaction.update(
                "INSERT INTO session_timer_outbox (nonce, namespace, session_key, session_id, called_at, version, steps)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?)",
                ThreadLocalRandom.current().nextLong(1L << 48),
                namespace,
                sessionKey,
                sessionId.getBytes(UTF_8),
                calledAt,
                RowFormat.VERSION,
                steps);
    }

    /**
     * Rows in the order of their session's key, and of their ids within a session.
     *
     * @param complete false if more may follow the last one
     */
    public record Rows(List<OutboxRow> rows, boolean complete) {}

    /** Reads the rows of up to {@link #PAGE} sessions. One statement finds them all, so none misses a predecessor. */
    public Rows rowsOf(Connection connection, List<Long> sessionKeys) throws SQLException {
        List<OutboxRow> found = Sql.byIndex(
                        dialect,
                        select("CASE WHEN OCTET_LENGTH(steps) <= " + MAX_INLINE_BYTES + " THEN steps END")
                                + " AND session_key",
                        namespace)
                .in(sessionKeys)
                .and(" ORDER BY " + dialect.sessionOrder + " LIMIT " + (PAGE + 1))
                .query(connection, OutboxTable::readRow);
        List<OutboxRow> rows = new ArrayList<>(found.size());
        int fetchedBytes = 0;
        for (OutboxRow row : found) {
            if (rows.size() == PAGE || fetchedBytes > MAX_FETCHED_BYTES) {
                return new Rows(rows, false);
            }
            if (row.steps().length > 0) {
                rows.add(row);
                continue;
            }
            for (OutboxRow whole : Sql.byIndex(
                            dialect,
                            select("steps") + " AND id = ?",
                            namespace,
                            row.mark().id())
                    .query(connection, OutboxTable::readRow)) {
                rows.add(whole);
                fetchedBytes += whole.steps().length;
            }
        }
        return new Rows(rows, true);
    }

    private static String select(String steps) {
        return "SELECT id, nonce, session_key, session_id, called_at, version, " + steps
                + ", error FROM session_timer_outbox WHERE namespace = ?";
    }

    private static OutboxRow readRow(ResultSet row) throws SQLException {
        return new OutboxRow(
                new OutboxMark(row.getLong(1), row.getLong(2)),
                row.getLong(3),
                new String(row.getBytes(4), UTF_8),
                row.getLong(5),
                row.getInt(6),
                Objects.requireNonNullElse(row.getBytes(7), NO_STEPS),
                row.getString(8));
    }

    /** Where a row stands in the table, and whose it is. */
    public record Position(long id, long sessionKey) {}

    /** Returns the page of rows that follows this id. */
    public List<Position> positionsAfter(long id) {
        return connections.borrow(connection -> Sql.byIndex(
                        dialect,
                        "SELECT id, session_key FROM session_timer_outbox WHERE namespace = ? AND id > ? ORDER BY id LIMIT "
                                + PAGE,
                        namespace,
                        id)
                .query(connection, row -> new Position(row.getLong(1), row.getLong(2))));
    }

    /** Returns the marks whose rows are still there. */
    public Set<OutboxMark> existing(List<OutboxMark> marks) {
        return Set.copyOf(connections.borrow(connection -> Sql.byIndex(
                        dialect, "SELECT id, nonce FROM session_timer_outbox WHERE id")
                .in(marks.stream().map(OutboxMark::id).toList())
                .query(connection, row -> new OutboxMark(row.getLong(1), row.getLong(2)))));
    }

    public void delete(List<OutboxMark> marks) {
        connections.borrow(connection -> Sql.byIndex(dialect, dialect.delete + " WHERE id")
                .in(marks.stream().map(OutboxMark::id).toList())
                .and(" AND nonce")
                .in(marks.stream().map(OutboxMark::nonce).toList())
                .update(connection));
    }

    public void deleteAll() {
        for (List<OutboxMark> marks = firstMarks(); !marks.isEmpty(); marks = firstMarks()) {
            delete(marks);
        }
    }

    private List<OutboxMark> firstMarks() {
        return connections.borrow(connection -> Sql.of(
                        "SELECT id, nonce FROM session_timer_outbox WHERE namespace = ? LIMIT " + PAGE, namespace)
                .query(connection, row -> new OutboxMark(row.getLong(1), row.getLong(2))));
    }

    /** Notes why a row cannot be applied. */
    public void setError(OutboxMark mark, String reason) {
        String error =
                reason.substring(0, Math.min(reason.length(), MAX_ERROR_LENGTH)).replace('\0', '?');
        connections.borrow(connection -> Sql.byIndex(
                        dialect,
                        "UPDATE session_timer_outbox SET error = ? WHERE id = ? AND nonce = ?",
                        error,
                        mark.id(),
                        mark.nonce())
                .update(connection));
    }

    /** Returns the oldest rows that cannot be applied, without their steps. */
    public List<OutboxRow> failed(int limit) {
        return connections.borrow(
                connection -> Sql.of(select("NULL") + " AND error IS NOT NULL ORDER BY id LIMIT " + limit, namespace)
                        .query(connection, OutboxTable::readRow));
    }

    /** Deletes a row that cannot be applied, and returns false if there is no such row. */
    public boolean deleteFailed(long id) {
        return connections.borrow(connection -> Sql.byIndex(
                                dialect,
                                dialect.delete + " WHERE id = ? AND namespace = ? AND error IS NOT NULL",
                                id,
                                namespace)
                        .update(connection))
                > 0;
    }

    /** {@code oldestCall} means nothing without rows. */
    public record Totals(long rows, long failed, long oldestCall) {}

    public Totals totals() {
        return connections.borrow(connection -> Sql.of(
                        "SELECT COUNT(*), COUNT(error), MIN(called_at) FROM session_timer_outbox WHERE namespace = ?",
                        namespace)
                .query(connection, row -> new Totals(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0));
    }
}
