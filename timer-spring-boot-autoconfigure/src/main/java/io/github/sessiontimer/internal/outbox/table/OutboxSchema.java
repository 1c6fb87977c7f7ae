package io.github.sessiontimer.internal.outbox.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.config.OutboxProperties.SchemaInitialization;
import io.github.sessiontimer.internal.config.Settings.OutboxSettings;
import io.github.sessiontimer.internal.config.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/** Finds the tables at start-up, and creates them if it may. */
final class OutboxSchema {

    /** Instances that start together can each lose a race for the schema, a table, the index or the identity's row. */
    private static final int ATTEMPTS = 7;

    /** OutboxMarks adds the identity to 8e15, and the sum must fit a double. */
    static final long IDENTITIES = 1_000_000_000_000_000L;

    private final Connection connection;
    private final Dialect dialect;
    private final OutboxSettings settings;

    OutboxSchema(Connection connection, OutboxSettings settings) throws SQLException {
        this.connection = connection;
        this.dialect = Dialect.of(connection);
        this.settings = settings;
    }

    /** {@code earlier} is what was found before the context was stopped. */
    Location prepare(@Nullable Location earlier) throws SQLException {
        DatabaseChecks.checkServer(connection, dialect);
        String schema = chooseSchema(earlier);
        boolean creates = settings.initializeSchema() == SchemaInitialization.ALWAYS
                || (settings.initializeSchema() == SchemaInitialization.EMBEDDED
                        && connection.getMetaData().getURL().startsWith("jdbc:h2:mem:"));
        for (int attempt = 1; ; attempt++) {
            try {
                // Not at first, as even a CREATE INDEX that does nothing waits for every open transaction.
                if (creates && attempt > 1) {
                    create(schema, "");
                }
                Location location = new Location(
                        dialect,
                        schema,
                        token(schema),
                        valueOf(dialect.database()),
                        valueOf(dialect.server()),
                        prepareApplied(schema, creates));
                DatabaseChecks.checkTable(connection, location);
                return location;
            } catch (SQLException e) {
                if (attempt == ATTEMPTS) {
                    throw unusable(schema, creates, e);
                }
            }
        }
    }

    private String chooseSchema(@Nullable Location earlier) throws SQLException {
        Optional<String> named = settings.schema();
        if (named.isPresent()) {
            return exists(named.get()) ? named.get() : asIfUnquoted(named.get());
        }
        // By now, a connection of the pool may have been left on some tenant's schema.
        if (earlier != null && exists(earlier.schema())) {
            return earlier.schema();
        }
        String found = valueOf("COALESCE(" + dialect.defaultSchema() + ", '')");
        if (found.isEmpty()) {
            throw new SetupException(
                    "The outbox's connection is in no schema, so its tables cannot be found.",
                    "Name their schema with session-timer.outbox.schema.");
        }
        return found;
    }

    private boolean exists(String schema) throws SQLException {
        return Sql.of(dialect, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", schema)
                .findsAny(connection);
    }

    private String asIfUnquoted(String name) throws SQLException {
        if (connection.getMetaData().storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return connection.getMetaData().storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    private String valueOf(String expression) throws SQLException {
        return Sql.of(dialect, "SELECT " + expression)
                .query(connection, row -> row.getString(1))
                .get(0);
    }

    /** Returns whether the table of applied rows can be used. The outbox works without it, but restores nothing. */
    private boolean prepareApplied(String schema, boolean creates) {
        if (creates && !canReadApplied(schema)) {
            try {
                create(schema, "session_timer_outbox_applied");
            } catch (SQLException lostARaceOrLacksTheRight) {
                return canReadApplied(schema);
            }
        }
        return canReadApplied(schema);
    }

    private boolean canReadApplied(String schema) {
        try {
            Sql.of(
                            dialect,
                            "SELECT generation FROM " + dialect.quote(schema)
                                    + ".session_timer_outbox_applied WHERE 1 = 0")
                    .findsAny(connection);
            return true;
        } catch (SQLException e) {
            // A database that has just gone away must not be taken for one without the table.
            if (dialect.isMissingTable(e) || String.valueOf(e.getSQLState()).startsWith("42")) {
                return false;
            }
            throw new OutboxDatabaseException(e);
        }
    }

    /** Runs the statements of the schema's file that contain this text. */
    private void create(String schema, String text) throws SQLException {
        // Even with IF NOT EXISTS, the statement takes a right that few users have.
        if (!exists(schema)) {
            Sql.of(dialect, "CREATE SCHEMA IF NOT EXISTS " + dialect.quote(schema))
                    .update(connection);
        }
        String prefix = Matcher.quoteReplacement(dialect.quote(schema) + ".");
        for (String statement : script().replaceAll("--.*", "").strip().split(";", 0)) {
            if (statement.contains(text)) {
                Sql.of(dialect, statement.replaceAll("\\bsession_timer_outbox(_identity|_applied)?\\b", prefix + "$0"))
                        .update(connection);
            }
        }
    }

    private String script() {
        try {
            return new ClassPathResource(dialect.schemaFile(), OutboxSchema.class.getClassLoader())
                    .getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long token(String schema) throws SQLException {
        String rows = dialect.quote(schema) + ".session_timer_outbox";
        Sql.of(
                        dialect,
                        "SELECT id, nonce, namespace, session_key, session_id, called_at, version, steps, error FROM "
                                + rows + " WHERE 1 = 0")
                .findsAny(connection);
        List<Long> found =
                Sql.of(dialect, "SELECT token FROM " + rows + "_identity").query(connection, row -> row.getLong(1));
        if (!found.isEmpty()) {
            return found.get(0);
        }
        long token = new SecureRandom().nextLong(IDENTITIES);
        Sql.of(dialect, "INSERT INTO " + rows + "_identity (id, token) VALUES (1, ?)", token)
                .update(connection);
        return token;
    }

    private SetupException unusable(String schema, boolean creates, SQLException cause) {
        return new SetupException(
                "The tables session_timer_outbox and session_timer_outbox_identity in the schema '" + schema
                        + "' are missing or cannot be used: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse("") + ".",
                "Create them with classpath:" + dialect.schemaFile()
                        + (creates ? "." : ", or set session-timer.outbox.initialize-schema to always.")
                        + " If they are in another schema, name it with session-timer.outbox.schema."
                        + " The application's user needs SELECT, INSERT, UPDATE and DELETE on them.");
    }
}
