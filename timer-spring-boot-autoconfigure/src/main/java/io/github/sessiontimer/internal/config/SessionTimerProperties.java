package io.github.sessiontimer.internal.config;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;

/**
 * The keys under {@code session-timer}, with their defaults and the descriptions that IDEs show. It is not a bean:
 * {@link SettingsReader} binds it, more strictly than Spring Boot would.
 */
@ConfigurationProperties("session-timer")
public class SessionTimerProperties extends TimerProperties {

    /** Whether to set up timers at all. */
    private boolean enabled = true;

    /** Where timers are kept. */
    private Store store = Store.REDIS;

    /**
     * Part of every key in Redis. Services with the same namespace share their timers. Defaults to
     * spring.application.name, or else "application".
     */
    private @Nullable String namespace;

    /**
     * Number of parts that timers are spread over. Defaults to 1, or 16 on Redis Cluster. Recorded in Redis at first
     * use. To change it, set previous-shards too.
     */
    private @Nullable Integer shards;

    /**
     * Number of shards from which the timers are moved to the present number at start-up. All instances must have been
     * stopped. It has no effect once they have moved.
     */
    private @Nullable Integer previousShards;

    /**
     * Number of listeners that may run at once. They run on virtual threads if spring.threads.virtual.enabled is true.
     */
    private int workers = 8;

    /** Maximum number of timeouts that an instance claims from Redis at once. */
    private int batchSize = 500;

    /**
     * Maximum time between two polls of Redis, at most one minute. The poller wakes earlier if a deadline comes first.
     */
    private Duration pollInterval = Duration.ofSeconds(1);

    /**
     * Time for which a claimed timeout belongs to one instance. It is renewed while the listener runs. If the instance
     * dies, another takes the timeout over after this time.
     */
    private Duration lease = Duration.ofSeconds(15);

    /** Maximum time that a call waits for Redis. */
    private Duration commandTimeout = Duration.ofSeconds(2);

    /** Time that running listeners get to finish at shutdown before they are interrupted. */
    private Duration shutdownTimeout = Duration.ofSeconds(20);

    /** Number of replicas that must confirm a start or stop before the call returns. */
    private int minReplicas = 0;

    /** Calendars by name, for timers that count only open time. Each has a zone, open spans and closed dates. */
    private final Map<String, BusinessHoursProperties> businessHours = new LinkedHashMap<>();

    @NestedConfigurationProperty
    private final OutboxProperties outbox = new OutboxProperties();

    /** Timers by name. Each takes what it does not set from the keys directly under session-timer. */
    private final Map<String, NamedTimerProperties> timers = new LinkedHashMap<>();

    public boolean isEnabled() {
        return enabled;
    }

    public void setEnabled(boolean enabled) {
        this.enabled = enabled;
    }

    public Store getStore() {
        return store;
    }

    public void setStore(Store store) {
        this.store = store;
    }

    public @Nullable String getNamespace() {
        return namespace;
    }

    public void setNamespace(@Nullable String namespace) {
        this.namespace = namespace;
    }

    public @Nullable Integer getShards() {
        return shards;
    }

    public void setShards(@Nullable Integer shards) {
        this.shards = shards;
    }

    public @Nullable Integer getPreviousShards() {
        return previousShards;
    }

    public void setPreviousShards(@Nullable Integer previousShards) {
        this.previousShards = previousShards;
    }

    public int getWorkers() {
        return workers;
    }

    public void setWorkers(int workers) {
        this.workers = workers;
    }

    public int getBatchSize() {
        return batchSize;
    }

    public void setBatchSize(int batchSize) {
        this.batchSize = batchSize;
    }

    public Duration getPollInterval() {
        return pollInterval;
    }

    public void setPollInterval(Duration pollInterval) {
        this.pollInterval = pollInterval;
    }

    public Duration getLease() {
        return lease;
    }

    public void setLease(Duration lease) {
        this.lease = lease;
    }

    public Duration getCommandTimeout() {
        return commandTimeout;
    }

    public void setCommandTimeout(Duration commandTimeout) {
        this.commandTimeout = commandTimeout;
    }

    public Duration getShutdownTimeout() {
        return shutdownTimeout;
    }

    public void setShutdownTimeout(Duration shutdownTimeout) {
        this.shutdownTimeout = shutdownTimeout;
    }

    public int getMinReplicas() {
        return minReplicas;
    }

    public void setMinReplicas(int minReplicas) {
        this.minReplicas = minReplicas;
    }

    public Map<String, BusinessHoursProperties> getBusinessHours() {
        return businessHours;
    }

    public OutboxProperties getOutbox() {
        return outbox;
    }

    public Map<String, NamedTimerProperties> getTimers() {
        return timers;
    }

    /** The choices of {@code store}. */
    public enum Store {
        /** The application's Redis. */
        REDIS,
        /** This process alone, for local work and tests. Timers end with it. */
        MEMORY
    }
}
