package io.github.sessiontimer.internal.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The keys under {@code session-timer.outbox}. */
public class OutboxProperties {

    /** Whether applyInTransaction() can be used. It needs spring-jdbc, a DataSource and the table session_timer_outbox. */
    private boolean enabled;

    /** When the outbox's tables are created at start-up. */
    private SchemaInitialization initializeSchema = SchemaInitialization.EMBEDDED;

    /** Schema of the outbox's tables, or their database on MariaDB and MySQL. By default, where a connection finds them at start-up. */
    private @Nullable String schema;

    /** Time between two searches for rows that did not reach Redis just after their commit. */
    private Duration pollInterval = Duration.ofSeconds(1);

    /** How long applied rows are kept, to be applied again if Redis loses them. 0 keeps none. */
    private Duration retention = Duration.ofHours(2);

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public SchemaInitialization getInitializeSchema() {
        return initializeSchema;
    }

    public void setInitializeSchema(SchemaInitialization initializeSchema) {
        this.initializeSchema = initializeSchema;
    }

    public @Nullable String getSchema() {
        return schema;
    }

    public void setSchema(@Nullable String schema) {
        this.schema = schema;
    }

    public Duration getPollInterval() {
        return pollInterval;
    }

    public void setPollInterval(Duration pollInterval) {
        this.pollInterval = pollInterval;
    }

    public Duration getRetention() {
        return retention;
    }

    public void setRetention(Duration retention) {
        this.retention = retention;
    }

    /** The choices of {@code initialize-schema}, which are Spring Boot's. */
    public enum SchemaInitialization {
        ALWAYS,
        /** Only in a database in this process's memory. */
        EMBEDDED,
        NEVER
    }
}
