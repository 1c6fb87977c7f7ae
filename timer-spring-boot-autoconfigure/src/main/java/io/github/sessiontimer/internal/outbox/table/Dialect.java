package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.internal.config.SetupException;
import java.sql.Connection;
import java.sql.SQLException;

/** What differs between the databases. */
enum Dialect {
    /**
     * The table is mostly empty, so PostgreSQL would cache plans that scan all of it, and keep them when an outage has
     * filled it. The settings last until the end of the statement that follows.
     */
    POSTGRESQL(
            "postgresql",
            "SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true); ",
            "session_key, id + 0",
            "DELETE FROM session_timer_outbox"),

    /** A delete that scanned the table would wait for the rows of transactions that are still open. */
    MYSQL("mysql", "", "session_key, id", "DELETE o FROM session_timer_outbox o FORCE INDEX (PRIMARY)"),

    H2("h2", "", "session_key, id", "DELETE FROM session_timer_outbox");

    final String schemaFile;

    /** Goes before a statement that must use an index. It may be a statement itself, with a result to pass over. */
    final String byIndex;

    /** The order of the index of sessions, as the schema spells it. */
    final String sessionOrder;

    final String delete;

    Dialect(String name, String byIndex, String sessionOrder, String delete) {
        this.schemaFile = "io/github/sessiontimer/outbox/schema-" + name + ".sql";
        this.byIndex = byIndex;
        this.sessionOrder = sessionOrder;
        this.delete = delete;
    }

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MariaDB", "MySQL" -> MYSQL;
            case "H2" -> H2;
            default ->
                throw new SetupException(
                        "The outbox works on PostgreSQL, MariaDB, MySQL and H2, but the database is " + product + ".",
                        "Set session-timer.outbox.enabled to false, and use applyAfterCommit().");
        };
    }
}
