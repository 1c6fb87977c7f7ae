package io.github.sessiontimer.internal.outbox.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.config.Settings.OutboxSettings;
import io.github.sessiontimer.internal.config.SetupException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one namespace in {@code session_timer_outbox}. Session ids are stored as bytes, so no collation can take
 * two for one. They are looked up by their {@linkplain #keyOf key}, which keeps the index small.
 */
public final class OutboxTable {

    private static final Log log = LogFactory.getLog(OutboxTable.class);

    /** The most rows, keys or marks in one statement. */
    public static final int PAGE = 500;

    /** Longer steps are fetched one by one, up to {@link #MAX_FETCHED_BYTES} for a page, so that the heap stays flat. */
    private static final int MAX_INLINE_BYTES = 8 << 10;

    private static final int MAX_FETCHED_BYTES = 4 << 20;
    private static final int MAX_NAMESPACE_BYTES = 512;
    private static final int MAX_ERROR_LENGTH = 1000;
    private static final byte[] NO_STEPS = {};

    private final OutboxConnections connections;
    private final OutboxSettings settings;
    private final RowWriter writer;
    private final LongSupplier nanoTime;
    private final byte[] namespace;

    private volatile @Nullable Location location;

    /** Does not connect, as a context may be refreshed without its database. */
    public OutboxTable(
            OutboxConnections connections, String namespace, OutboxSettings settings, LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.connections = connections;
        this.settings = settings;
        this.writer = new RowWriter(connections.dataSource);
        this.namespace = namespace.getBytes(UTF_8);
        if (this.namespace.length > MAX_NAMESPACE_BYTES) {
            throw new SetupException(
                    "The namespace is too long for the outbox.", "Keep session-timer.namespace within 512 bytes.");
        }
    }

    /** Finds the table on the connections that this thread gets, and creates it if it may. */
    public void open() {
        Location found;
        try {
            found = connections.borrow(connection -> new OutboxSchema(connection, settings).prepare(location));
        } catch (IllegalStateException noRoute) {
            SetupException refusal = new SetupException(
                    "The outbox's DataSource lends no connection to a background thread: " + noRoute.getMessage() + ".",
                    "Give a routing DataSource a default target, which is then the outbox's database.");
            refusal.initCause(noRoute);
            throw refusal;
        }
        location = found;
        log.info("The outbox's table is " + found.rows() + ".");
        if (!found.hasApplied() && !settings.retention().isZero()) {
            log.warn(("The table %s is missing or cannot be read, so the outbox cannot restore what Redis loses. Run"
                            + " classpath:%s again, which adds only what is missing, and restart. Or set"
                            + " session-timer.outbox.retention to 0.")
                    .formatted(found.applied(), found.dialect().schemaFile()));
        }
    }

    public boolean isOpen() {
        return location != null;
    }

    Location at() {
        Location found = location;
        if (found == null) {
            throw new IllegalStateException("The outbox is off, or the application has not started yet.");
        }
        return found;
    }

    public AppliedRows applied() {
        return new AppliedRows(this, namespace, keyOf(""));
    }

    public OutboxConnections connections() {
        return connections;
    }

    /** Returns what tells this table from that of another database. */
    public long identity() {
        return Math.floorMod(at().token(), OutboxSchema.IDENTITIES);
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

    /**
     * Writes a row in the thread's transaction, and fails as any other statement of that transaction would.
     *
     * @throws IllegalStateException if the transaction is in another database
     */
    public void insert(long sessionKey, String sessionId, long calledAt, byte[] steps) {
        writer.insert(
                at(),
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
        List<OutboxRow> found = byIndex(
                        select("CASE WHEN OCTET_LENGTH(steps) <= " + MAX_INLINE_BYTES + " THEN steps END")
                                + " AND session_key",
                        namespace)
                .in(sessionKeys)
                .and(" ORDER BY " + at().dialect().sessionOrder() + " LIMIT " + (PAGE + 1))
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
            for (OutboxRow whole : byIndex(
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

    private String select(String steps) {
        return "SELECT id, nonce, session_key, session_id, called_at, version, " + steps + ", error FROM " + at().rows()
                + " WHERE namespace = ?";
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

    /** {@code took} is the time of the query, without the wait for a connection. */
    public record Page(List<Position> positions, Duration took) {}

    /** The rows that follow an id, and fewer than a page of others. */
    public record Range(long afterId, List<Position> earlier) {
        public static final Range ALL = new Range(Long.MIN_VALUE, List.of());
    }

    /** Returns the page of rows that follows this id. */
    public Page positionsAfter(long id) {
        Sql query = byIndex(
                "SELECT id, session_key FROM " + at().rows() + " WHERE namespace = ? AND id > ? ORDER BY id LIMIT "
                        + PAGE,
                namespace,
                id);
        return connections.borrow(connection -> {
            long began = nanoTime.getAsLong();
            List<Position> positions = query.query(connection, row -> new Position(row.getLong(1), row.getLong(2)));
            return new Page(positions, Duration.ofNanos(nanoTime.getAsLong() - began));
        });
    }

    /** Returns an id that no row has, and that all rows written from now on exceed. */
    public long drawId() {
        return connections.borrow(connection -> RowWriter.drawId(connection, at()));
    }

    /** Returns the marks whose rows are still there. */
    public Set<OutboxMark> existing(List<OutboxMark> marks) {
        return Set.copyOf(connections.borrow(connection -> byIndex("SELECT id, nonce FROM " + at().rows() + " WHERE id")
                .in(marks.stream().map(OutboxMark::id).toList())
                .query(connection, row -> new OutboxMark(row.getLong(1), row.getLong(2)))));
    }

    public void delete(List<OutboxMark> marks) {
        connections.borrow(connection -> byIndex(at().dialect().deleteFrom(at().rows()) + " WHERE id")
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
                        at().dialect(),
                        "SELECT id, nonce FROM " + at().rows() + " WHERE namespace = ? LIMIT " + PAGE,
                        namespace)
                .query(connection, row -> new OutboxMark(row.getLong(1), row.getLong(2))));
    }

    /** Changes the session's committed rows. It goes by their ids, so as not to wait for a transaction that adds one. */
    public void replaceSteps(String sessionId, byte[] steps) {
        Sql query = byIndex(
                "SELECT id FROM " + at().rows() + " WHERE session_key = ? AND namespace = ? AND session_id = ?",
                keyOf(sessionId),
                namespace,
                sessionId.getBytes(UTF_8));
        for (long id : connections.borrow(connection -> query.query(connection, row -> row.getLong(1)))) {
            connections.borrow(byIndex(
                    "UPDATE " + at().rows() + " SET version = ?, steps = ?, error = NULL WHERE id = ?",
                    RowFormat.VERSION,
                    steps,
                    id)::update);
        }
    }

    /** Notes why a row cannot be applied. */
    public void setError(OutboxMark mark, String reason) {
        String error =
                reason.substring(0, Math.min(reason.length(), MAX_ERROR_LENGTH)).replace('\0', '?');
        connections.borrow(connection -> byIndex(
                        "UPDATE " + at().rows() + " SET error = ? WHERE id = ? AND nonce = ?",
                        error,
                        mark.id(),
                        mark.nonce())
                .update(connection));
    }

    /** Returns the oldest rows that cannot be applied, without their steps. */
    public List<OutboxRow> failed(int limit) {
        return connections.borrow(connection -> Sql.of(
                        at().dialect(), select("NULL") + " AND error IS NOT NULL ORDER BY id LIMIT " + limit, namespace)
                .query(connection, OutboxTable::readRow));
    }

    /** Deletes a row that cannot be applied, and returns false if there is no such row. */
    public boolean deleteFailed(long id) {
        return connections.borrow(connection -> byIndex(
                                at().dialect().deleteFrom(at().rows())
                                        + " WHERE id = ? AND namespace = ? AND error IS NOT NULL",
                                id,
                                namespace)
                        .update(connection))
                > 0;
    }

    /** {@code oldestCall} means nothing without rows. */
    public record Totals(long rows, long failed, long oldestCall) {

        private Totals plus(Totals other) {
            if (rows == 0 || other.rows == 0) {
                return rows == 0 ? other : this;
            }
            return new Totals(rows + other.rows, failed + other.failed, Math.min(oldestCall, other.oldestCall));
        }
    }

    public Totals totals(Range range) {
        Totals later = count(counting().and(" > ?", range.afterId()));
        return range.earlier().isEmpty()
                ? later
                : later.plus(count(
                        counting().in(range.earlier().stream().map(Position::id).toList())));
    }

    private Sql counting() {
        return byIndex(
                "SELECT COUNT(*), COUNT(error), MIN(called_at) FROM " + at().rows() + " WHERE namespace = ? AND id",
                namespace);
    }

    private Totals count(Sql query) {
        return connections.borrow(connection -> query.query(
                        connection, row -> new Totals(row.getLong(1), row.getLong(2), row.getLong(3)))
                .get(0));
    }

    private Sql byIndex(String text, Object... parameters) {
        return Sql.byIndex(at().dialect(), text, parameters);
    }
}
