package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One statement with its parameters. It runs in an {@link OwnTransaction}, on a connection that has no other open. */
final class Sql {

    /** Reads the current row of a result. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final StringBuilder text = new StringBuilder();
    private final List<Object> parameters = new ArrayList<>();
    private final Dialect dialect;
    private final boolean byIndex;

    private Sql(Dialect dialect, boolean byIndex) {
        this.dialect = dialect;
        this.byIndex = byIndex;
    }

    static Sql of(Dialect dialect, String text, Object... parameters) {
        return new Sql(dialect, false).and(text, parameters);
    }

    /** Begins a statement whose cost must not grow with the table. */
    static Sql byIndex(Dialect dialect, String text, Object... parameters) {
        return new Sql(dialect, true).and(text, parameters);
    }

    Sql and(String more, Object... moreParameters) {
        text.append(more);
        Collections.addAll(parameters, moreParameters);
        return this;
    }

    /** Repeats the last value up to a power of two, so that drivers and databases have few statements to cache. */
    Sql in(List<Long> values) {
        int size = Integer.highestOneBit(2 * values.size() - 1);
        text.append(" IN (?").append(",?".repeat(size - 1)).append(')');
        parameters.addAll(values);
        parameters.addAll(Collections.nCopies(size - values.size(), values.get(values.size() - 1)));
        return this;
    }

    <T> List<T> query(Connection connection, RowReader<T> reader) throws SQLException {
        return on(connection).read(dialect, statement -> {
            try (ResultSet rows = statement.getResultSet()) {
                List<T> found = new ArrayList<>();
                while (rows.next()) {
                    found.add(reader.read(rows));
                }
                return found;
            }
        });
    }

    boolean findsAny(Connection connection) throws SQLException {
        return !query(connection, row -> true).isEmpty();
    }

    int update(Connection connection) throws SQLException {
        return on(connection).write(dialect);
    }

    /** Appends another statement's text and parameters. */
    Sql and(Sql other) {
        return and(other.text.toString(), other.parameters.toArray());
    }

    /** Runs this and another statement in one transaction, and returns the other's count. Not for PostgreSQL. */
    int updateAndThen(Connection connection, Sql next) throws SQLException {
        return on(connection).writeAndThen(next.on(connection));
    }

    private OwnTransaction on(Connection connection) {
        return new OwnTransaction(connection, text.toString(), parameters, byIndex);
    }
}
