package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Finds out about the connection to the outbox's database that Spring has bound to this thread. With several transaction
 * managers, it need not belong to the thread's current transaction, or to any.
 */
public final class BoundConnections {

    private final DataSource dataSource;
    private final JdbcTransactions jdbcTransactions;

    BoundConnections(DataSource dataSource) {
        this.dataSource = dataSource;
        this.jdbcTransactions = new JdbcTransactions(dataSource);
    }

    /** Returns whether a transaction manager will commit what this thread writes to the database. */
    public boolean isInTransaction() {
        ConnectionHolder holder = holder();
        // Within another database's transaction, a JdbcTemplate binds a connection that takes no part in it, and
        // synchronizes it. JPA's manager does not synchronize the connection that it binds.
        return holder != null
                && (jdbcTransactions.isActive() || !holder.isSynchronizedWithTransaction())
                && !autoCommits(holder);
    }

    /**
     * For a callback after a commit: returns the connection, or null if its own transaction may still be open. That is so
     * if another manager has a transaction on this thread, as Spring does not say which of them has committed.
     */
    public @Nullable Connection afterCommit() {
        ConnectionHolder holder = holder();
        // Hibernate has turned auto-commit back on by now.
        return holder != null && (autoCommits(holder) || possibleTransactions() <= 1) ? holder.getConnection() : null;
    }

    /** Each manager binds one resource for its transaction. If that is a holder, it synchronizes it. */
    private static long possibleTransactions() {
        return TransactionSynchronizationManager.getResourceMap().values().stream()
                .filter(resource ->
                        !(resource instanceof ResourceHolderSupport holder) || holder.isSynchronizedWithTransaction())
                .count();
    }

    private @Nullable ConnectionHolder holder() {
        return TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                ? holder
                : null;
    }

    private static boolean autoCommits(ConnectionHolder holder) {
        try {
            return holder.getConnection().getAutoCommit();
        } catch (SQLException e) {
            throw new OutboxDatabaseException(e);
        }
    }

    /** Spring tells only a subclass whether a JDBC manager has begun a transaction. This one never begins any. */
    private static final class JdbcTransactions extends DataSourceTransactionManager {

        private static final long serialVersionUID = 1L;

        JdbcTransactions(DataSource dataSource) {
            super(dataSource);
        }

        boolean isActive() {
            return isExistingTransaction(doGetTransaction());
        }
    }
}
