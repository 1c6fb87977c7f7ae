package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.internal.config.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;

/** What differs between the databases. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2;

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

    String schemaFile() {
        return "io/github/sessiontimer/outbox/schema-" + name().toLowerCase(Locale.ROOT) + ".sql";
    }

    String quote(String name) {
        String mark = this == MYSQL ? "`" : "\"";
        return mark + name.replace(mark, mark + mark) + mark;
    }

    /** The order of the index of sessions, as the schema spells it. */
    String sessionOrder() {
        return this == POSTGRESQL ? "session_key, id + 0" : "session_key, id";
    }

    /** On MySQL, a delete that scanned the table would wait for the rows of transactions that are still open. */
    String deleteFrom(String table) {
        return this == MYSQL ? "DELETE " + table + " FROM " + table + " FORCE INDEX (PRIMARY)" : "DELETE FROM " + table;
    }

    /** An expression for the schema in which the table's bare name is found, or else would be created. */
    String defaultSchema() {
        return switch (this) {
            case POSTGRESQL ->
                "COALESCE((SELECT nspname FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid"
                        + " WHERE c.oid = to_regclass('session_timer_outbox')), current_schema())";
            case MYSQL -> "DATABASE()";
            case H2 -> "CURRENT_SCHEMA";
        };
    }

    /** An expression for what holds the schemas. On MySQL that is the server, so there is nothing to name. */
    String database() {
        return switch (this) {
            case POSTGRESQL -> "current_database()";
            case MYSQL -> "''";
            case H2 -> "CURRENT_CATALOG";
        };
    }

    /** An expression that no other server shares. It may change when the server restarts. */
    String server() {
        return switch (this) {
            case POSTGRESQL -> "EXTRACT(EPOCH FROM pg_postmaster_start_time())";
            // A UUID ends in the host's address and a number that the server drew.
            case MYSQL -> "CONCAT_WS(' ', @@hostname, @@port, SUBSTRING(UUID(), 20))";
            case H2 -> "COALESCE(DATABASE_PATH(), '')";
        };
    }

    /** Returns whether a statement has failed for want of its table or schema. */
    boolean isMissingTable(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return switch (this) {
            case POSTGRESQL -> state.equals("42P01") || state.equals("3F000");
            case MYSQL -> state.equals("42S02") || failure.getErrorCode() == 1049;
            case H2 -> state.startsWith("42S0") || state.equals("90079");
        };
    }
}
