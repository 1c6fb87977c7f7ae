package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * Finds connections for the outbox's statements. A borrowed one goes back to the pool before Redis is called, and no
 * thread borrows one while it holds another.
 */
public final class OutboxConnections {

    /** A database that stops answering must not keep a background thread for ever. */
    private static final int NETWORK_TIMEOUT_MILLIS = 30_000;

    /** Statements on one connection. */
    public interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    final DataSource dataSource;
    private final BoundConnections bound;

    public OutboxConnections(DataSource bean) {
        // A transaction manager binds its connection to the proxy's target.
        this.dataSource = bean instanceof TransactionAwareDataSourceProxy proxy
                ? Objects.requireNonNull(proxy.getTargetDataSource())
                : bean;
        this.bound = new BoundConnections(dataSource);
    }

    /** Returns the connections that Spring has bound to threads. */
    public BoundConnections bound() {
        return bound;
    }

    /** Does the work on a connection from the pool. */
    public <T> T borrow(Work<T> work) {
        try (Connection connection = dataSource.getConnection()) {
            int networkTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
            try (Reset unused = () -> connection.setNetworkTimeout(Runnable::run, networkTimeout)) {
                return work.run(connection);
            }
        } catch (SQLException e) {
            throw new OutboxDatabaseException(e);
        }
    }

    /** Does the work on a connection that has no open transaction. */
    public <T> T outsideTransaction(Connection connection, Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            throw new OutboxDatabaseException(e);
        }
    }

    private interface Reset extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
