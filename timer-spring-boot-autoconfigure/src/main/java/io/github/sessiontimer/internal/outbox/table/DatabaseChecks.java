package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.internal.config.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** Refuses at start-up a server or a table on which the outbox would run, but break its promises. */
final class DatabaseChecks {

    /** These speak PostgreSQL's or MySQL's protocol, and only their version gives them away. */
    private static final Map<String, String> DISTRIBUTED =
            Map.of("TiDB", "TiDB", "-YB-", "YugabyteDB", "CockroachDB", "CockroachDB");

    private static final String WRONG_ORDER = ", so a session's changes could be applied in the wrong order.";

    private DatabaseChecks() {}

    static void checkServer(Connection connection, Dialect dialect) throws SQLException {
        if (dialect == Dialect.H2) {
            return;
        }
        String version = Sql.of(dialect, "SELECT version()")
                .query(connection, row -> row.getString(1))
                .get(0);
        DISTRIBUTED.forEach((sign, product) -> {
            if (version.contains(sign)) {
                throw new SetupException(
                        "The outbox needs ids that rise over all connections. On " + product + " they need not"
                                + WRONG_ORDER,
                        "Set session-timer.outbox.enabled to false, and use applyAfterCommit() with sequence numbers.");
            }
        });
    }

    static void checkTable(Connection connection, Location at) throws SQLException {
        if (at.dialect() == Dialect.POSTGRESQL) {
            refuseIfFound(
                    connection,
                    Sql.of(
                            at.dialect(),
                            "SELECT 1 FROM pg_sequence WHERE seqcache > 1"
                                    + " AND seqrelid = to_regclass(pg_get_serial_sequence(?, 'id'))",
                            at.rows()),
                    "Each connection caches ids of " + at.rows() + WRONG_ORDER,
                    "ALTER TABLE " + at.rows() + " ALTER id SET CACHE 1");
            refuseIfFound(
                    connection,
                    Sql.of(
                            at.dialect(),
                            "SELECT 1 FROM pg_class WHERE relpersistence = 'u' AND oid = to_regclass(?)",
                            at.rows()),
                    at.rows() + " is unlogged, so a crash or a failover would lose committed changes.",
                    "ALTER TABLE " + at.rows() + " SET LOGGED");
        } else if (at.dialect() == Dialect.MYSQL) {
            refuseIfFound(
                    connection,
                    Sql.of(
                            at.dialect(),
                            "SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine)"
                                    + " WHERE table_schema = ? AND table_name = 'session_timer_outbox'"
                                    + " AND transactions = 'NO'",
                            at.schema()),
                    "The engine of " + at.rows() + " has no transactions, so a change would outlive its rollback.",
                    "ALTER TABLE " + at.rows() + " ENGINE = InnoDB");
        }
    }

    private static void refuseIfFound(Connection connection, Sql query, String problem, String statement)
            throws SQLException {
        if (query.findsAny(connection)) {
            throw new SetupException(problem, "Run: " + statement);
        }
    }
}
