package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.internal.config.OutboxProperties.SchemaInitialization;
import io.github.sessiontimer.internal.config.SetupException;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ScriptException;
import org.springframework.jdbc.datasource.init.ScriptUtils;

/** Makes sure at start-up that the tables exist, and creates them if it may. */
final class OutboxSchema {

    /** Instances that start together can each lose a race for a table, the index or the identity's row. */
    private static final int ATTEMPTS = 6;

    /** lib/outbox-marks.lua adds the identity to 8e15, and the sum must fit a double. */
    private static final long IDENTITIES = 1_000_000_000_000_000L;

    private OutboxSchema() {}

    /** Returns the table's identity. The connection is in auto-commit mode. */
    static long prepare(Connection connection, Dialect dialect, SchemaInitialization initialization)
            throws SQLException {
        boolean creates = initialization == SchemaInitialization.ALWAYS
                || (initialization == SchemaInitialization.EMBEDDED
                        && connection.getMetaData().getURL().startsWith("jdbc:h2:mem:"));
        for (int attempt = 1; ; attempt++) {
            try {
                // Not at first, as even a CREATE INDEX that does nothing waits for every open transaction.
                if (creates && attempt > 1) {
                    ScriptUtils.executeSqlScript(
                            connection, new ClassPathResource(dialect.schemaFile, OutboxSchema.class.getClassLoader()));
                }
                return identity(connection);
            } catch (SQLException | ScriptException e) {
                if (attempt == ATTEMPTS) {
                    throw unusable(dialect, creates, NestedExceptionUtils.getMostSpecificCause(e));
                }
            }
        }
    }

    private static long identity(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SELECT id, nonce, namespace, session_key, session_id, called_at, version, steps, error"
                    + " FROM session_timer_outbox WHERE 1 = 0");
            try (ResultSet found = statement.executeQuery("SELECT token FROM session_timer_outbox_identity")) {
                if (found.next()) {
                    return Math.floorMod(found.getLong(1), IDENTITIES);
                }
            }
            long identity = new SecureRandom().nextLong(IDENTITIES);
            statement.execute("INSERT INTO session_timer_outbox_identity (id, token) VALUES (1, " + identity + ")");
            return identity;
        }
    }

    private static SetupException unusable(Dialect dialect, boolean creates, Throwable cause) {
        return new SetupException(
                "The tables session_timer_outbox and session_timer_outbox_identity are missing or cannot be used: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("") + ".",
                "Create them with classpath:" + dialect.schemaFile
                        + (creates ? "." : ", or set session-timer.outbox.initialize-schema to always.")
                        + " The application's user needs SELECT, INSERT, UPDATE and DELETE on them.");
    }
}
