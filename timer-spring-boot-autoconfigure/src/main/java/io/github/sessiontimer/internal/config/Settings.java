package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The application's {@code session-timer.*}, checked and with every default filled in.
 *
 * @param shards empty if not set; the default depends on whether Redis is a cluster
 * @param timers every declared timer, "default" included, ordered by name
 */
public record Settings(
        String namespace,
        boolean inMemory,
        OptionalInt shards,
        OptionalInt previousShards,
        int workers,
        int batchSize,
        Duration pollInterval,
        Duration lease,
        Duration commandTimeout,
        Duration shutdownTimeout,
        int minReplicas,
        OutboxSettings outbox,
        List<TimerDefinition> timers,
        Map<String, BusinessHours> businessHours,
        List<Adoption> adoptions,
        List<KeyExpiry> keyExpiries) {

    /** The most that timers times shards may come to. Every instance has to check each pair regularly. */
    public static final int MAX_TIMERS_TIMES_SHARDS = 32_768;

    /** The keys under {@code outbox}. */
    public record OutboxSettings(
            boolean enabled,
            OutboxProperties.SchemaInitialization initializeSchema,
            Optional<String> schema,
            Duration pollInterval,
            Duration retention) {}

    /** A timer with {@code adopt-from}. */
    public record Adoption(TimerDefinition timer, String key) {}

    /** A timer with {@code key-expiry}. */
    public record KeyExpiry(TimerDefinition timer, String prefix, boolean configureRedis) {}

    /** Throws a {@link SetupException} if the declared timers are too many for this number of shards. */
    public void checkTimersFit(int shardCount) {
        long product = (long) timers.size() * shardCount;
        if (product > MAX_TIMERS_TIMES_SHARDS) {
            throw new SetupException(
                    timers.size() + " timers (with 'default') on " + shardCount + " shards make " + product
                            + " pairs, and the limit is " + MAX_TIMERS_TIMES_SHARDS
                            + ". Every instance has to check each pair regularly, so more would make timeouts late.",
                    "Declare at most " + MAX_TIMERS_TIMES_SHARDS / shardCount
                            + " timers under session-timer.timers, or move to fewer session-timer.shards with previous-shards.");
        }
    }

    /** Throws an {@link IllegalArgumentException} that lists the declared timers if none has this name. */
    public TimerDefinition timer(String name) {
        for (TimerDefinition timer : timers) {
            if (timer.name().equals(name)) {
                return timer;
            }
        }
        throw unknownTimer(name);
    }

    public IllegalArgumentException unknownTimer(String name) {
        List<String> names = timers.stream().map(TimerDefinition::name).toList();
        return new IllegalArgumentException("Unknown timer '%s'. Declared under session-timer.timers: %s."
                .formatted(Limits.excerpt(name), String.join(", ", names)));
    }
}
