package io.github.sessiontimer.internal.outbox.table;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Runs one statement in a transaction of its own, and leaves the connection's settings as they were.
 *
 * <p>The transaction is read-write, so a proxy sends it to the primary, and a replica refuses it: one that lags would
 * hide a committed stop. It is READ COMMITTED, so it sees no open transaction's rows, waits for none, and makes none
 * that is SERIALIZABLE abort.
 */
final class OwnTransaction {

    /** Takes what it needs from a statement that stands at its result. */
    interface Outcome<T> {
        T of(Statement statement) throws SQLException;
    }

    private interface Action<T> {
        T run() throws SQLException;
    }

    private interface Reset extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private static final String POSTGRESQL_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;";

    /** Pgpool-II can be set to balance the reads even of a read-write transaction, unless they begin with this. */
    private static final String ON_PRIMARY = "/*NO LOAD BALANCE*/";

    /**
     * The table is mostly empty, so PostgreSQL would cache plans that scan all of it, and keep them when an outage has
     * filled it.
     */
    private static final String POSTGRESQL_BY_INDEX = ON_PRIMARY
            + "SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true);";

    private final Connection connection;
    private final String sql;
    private final List<Object> parameters;
    private final boolean byIndex;

    OwnTransaction(Connection connection, String sql, List<Object> parameters, boolean byIndex) {
        this.connection = connection;
        this.sql = sql;
        this.parameters = parameters;
        this.byIndex = byIndex;
    }

    <T> T read(Dialect dialect, Outcome<T> outcome) throws SQLException {
        return switch (dialect) {
            case POSTGRESQL -> onPostgresql(outcome);
            case MYSQL -> readOnMysql(outcome);
            case H2 -> readOnH2(outcome);
        };
    }

    /** MySQL writes at the connection's own level, as a binary log of statements refuses READ COMMITTED. */
    int write(Dialect dialect) throws SQLException {
        if (dialect == Dialect.POSTGRESQL) {
            return onPostgresql(Statement::getUpdateCount);
        }
        try (Reset unused = autoCommit()) {
            return execute(sql, 0, Statement::getUpdateCount);
        }
    }

    int writeAndThen(OwnTransaction next) throws SQLException {
        try (Reset unused = autoCommit()) {
            return orRollBack(() -> {
                send("BEGIN");
                execute(sql, 0, Statement::getUpdateCount);
                int count = next.execute(next.sql, 0, Statement::getUpdateCount);
                send("COMMIT");
                return count;
            });
        }
    }

    /** The driver sends it all in one round trip. */
    private <T> T onPostgresql(Outcome<T> outcome) throws SQLException {
        String whole = POSTGRESQL_BEGIN + (byIndex ? POSTGRESQL_BY_INDEX : "") + ON_PRIMARY + sql + ";COMMIT";
        try (Reset unused = autoCommit()) {
            return orRollBack(() -> execute(whole, byIndex ? 2 : 1, outcome));
        }
    }

    private <T> T readOnMysql(Outcome<T> outcome) throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
        return orRollBack(() -> {
            send("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            send("START TRANSACTION READ WRITE");
            T result = execute(sql, 0, outcome);
            send("COMMIT");
            return result;
        });
    }

    private <T> T readOnH2(Outcome<T> outcome) throws SQLException {
        int isolation = connection.getTransactionIsolation();
        try (Reset unused = autoCommit();
                Reset alsoUnused = () -> connection.setTransactionIsolation(isolation)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            return execute(sql, 0, outcome);
        }
    }

    private <T> T execute(String text, int resultsBefore, Outcome<T> outcome) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(text)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.execute();
            for (int i = 0; i < resultsBefore; i++) {
                statement.getMoreResults();
            }
            return outcome.of(statement);
        }
    }

    /** The pool does not know of this transaction, so it would lend the connection with it still open. */
    private <T> T orRollBack(Action<T> action) throws SQLException {
        try {
            return action.run();
        } catch (SQLException | RuntimeException | Error e) {
            try {
                send("ROLLBACK");
            } catch (SQLException broken) {
                e.addSuppressed(broken);
            }
            throw e;
        }
    }

    private void send(String command) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(command);
        }
    }

    private Reset autoCommit() throws SQLException {
        if (connection.getAutoCommit()) {
            return () -> {};
        }
        connection.setAutoCommit(true);
        return () -> connection.setAutoCommit(false);
    }
}
