package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One statement with its parameters. */
final class Sql {

    /** Reads the current row of a result. */
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final StringBuilder text = new StringBuilder();
    private final List<Object> parameters = new ArrayList<>();
    private final boolean hasPreamble;

    private Sql(String preamble) {
        this.text.append(preamble);
        this.hasPreamble = !preamble.isEmpty();
    }

    static Sql of(String text, Object... parameters) {
        return new Sql("").and(text, parameters);
    }

    /** Begins a statement whose cost must not grow with the table. */
    static Sql byIndex(Dialect dialect, String text, Object... parameters) {
        return new Sql(dialect.byIndex).and(text, parameters);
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
        try (PreparedStatement statement = connection.prepareStatement(text.toString());
                ResultSet rows = execute(statement).getResultSet()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        }
    }

    int update(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text.toString())) {
            return execute(statement).getUpdateCount();
        }
    }

    private Statement execute(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        statement.execute();
        if (hasPreamble) {
            statement.getMoreResults();
        }
        return statement;
    }
}
