package io.github.sessiontimer.benchmarks.outboxsoak;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** The soak's own view of the database. Each call has a new connection, since the faults end all others. */
record Orders(String url) {

    /** {@code changedAt} is when its state was committed. Times are microseconds. */
    record Order(String state, long placedAt, long changedAt) {}

    private interface Work<T> {
        T run(Statement statement) throws SQLException;
    }

    void createTable() {
        run(statement -> statement.execute(
                "CREATE TABLE orders (id text PRIMARY KEY, placed_at bigint, state text DEFAULT 'open')"));
    }

    void cutConnections() {
        run(statement -> statement.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database()"
                        + " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"));
    }

    long count(String tableAndCondition) {
        return run(statement -> {
            try (ResultSet count = statement.executeQuery("SELECT count(*) FROM " + tableAndCondition)) {
                count.next();
                return count.getLong(1);
            }
        });
    }

    Map<String, Order> all() {
        return run(statement -> {
            Map<String, Order> orders = new HashMap<>();
            try (ResultSet row = statement.executeQuery(
                    "SELECT id, state, placed_at, (extract(epoch FROM pg_xact_commit_timestamp(xmin)) * 1e6)::bigint FROM orders")) {
                while (row.next()) {
                    orders.put(row.getString(1), new Order(row.getString(2), row.getLong(3), row.getLong(4)));
                }
            }
            return orders;
        });
    }

    private <T> T run(Work<T> work) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            return work.run(statement);
        } catch (SQLException e) {
            throw new IllegalStateException("The soak's own query failed", e);
        }
    }
}
