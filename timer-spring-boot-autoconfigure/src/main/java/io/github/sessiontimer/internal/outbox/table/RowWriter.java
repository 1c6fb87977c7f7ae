package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Inserts rows, but only into the table that the relay reads. A routing {@code DataSource} may have led the thread's
 * transaction to another database with the same tables.
 */
final class RowWriter {

    private static final String COLUMNS = " (nonce, namespace, session_key, session_id, called_at, version, steps) ";
    private static final String VALUES = "?, ?, ?, ?, ?, ?, ?";

    private final JdbcTemplate inTransaction;

    RowWriter(DataSource dataSource) {
        this.inTransaction = new JdbcTemplate(dataSource);
    }

    /** Writes in the thread's transaction. The values are those of {@link #COLUMNS}. */
    void insert(Location at, Object... values) {
        try {
            if (insertIfTokenMatches(at, values)) {
                return;
            }
        } catch (DataAccessException e) {
            if (e.getCause() instanceof SQLException cause && at.dialect().isMissingTable(cause)) {
                throw elsewhere(at, e);
            }
            throw e;
        }
        // A test's clean-up that empties all tables takes the token too.
        if (!isOnSameServer(at)) {
            throw elsewhere(at, null);
        }
        inTransaction.update("INSERT INTO " + at.rows() + COLUMNS + "VALUES (" + VALUES + ")", values);
    }

    /** The database's name counts too, as one that was made from a template has the template's token. */
    private boolean insertIfTokenMatches(Location at, Object[] values) {
        Object[] parameters = Arrays.copyOf(values, values.length + 2);
        parameters[values.length] = at.token();
        parameters[values.length + 1] = at.database();
        return inTransaction.update(
                        "INSERT INTO " + at.rows() + COLUMNS + "SELECT " + VALUES + " FROM " + at.identity()
                                + " WHERE id = 1 AND token = ? AND "
                                + at.dialect().database() + " = ?",
                        parameters)
                > 0;
    }

    private boolean isOnSameServer(Location at) {
        return inTransaction
                .query(
                        "SELECT " + at.dialect().database() + ", "
                                + at.dialect().server(),
                        (row, number) -> at.database().equals(row.getString(1))
                                && at.server().equals(row.getString(2)))
                .contains(true);
    }

    private static IllegalStateException elsewhere(Location at, @Nullable Throwable cause) {
        return new IllegalStateException(
                "applyInTransaction() writes to " + at.rows() + ", but this transaction's connection leads to another"
                        + " database than the one in which that table was found at start-up, so no relay would find"
                        + " the row. A routing DataSource does that. Keep the outbox in the database of these"
                        + " transactions, or use applyAfterCommit().",
                cause);
    }

    /** Uses up an id with an insert that it rolls back. Reading the table's counter would take another right. */
    static long drawId(Connection connection, Location at) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO " + at.rows() + COLUMNS + "VALUES (0, '', 0, '', 0, 0, '')", new String[] {"id"})) {
            insert.executeUpdate();
            try (ResultSet id = insert.getGeneratedKeys()) {
                id.next();
                return id.getLong(1);
            }
        } finally {
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        }
    }
}
