package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Reads and checks the settings that all timers share. */
public final class SettingsReader {

    private static final Duration MAX_POLL_INTERVAL = Duration.ofMinutes(1);

    private SettingsReader() {}

    /** Leaves the names of business hours unchecked. */
    public static Settings read(ConfigurableEnvironment environment) {
        return read(environment, true);
    }

    /**
     * Throws one {@link SetupException} that names every mistake.
     *
     * @param hasResolver whether a bean may know business hours that are not configured
     */
    public static Settings read(ConfigurableEnvironment environment, boolean hasResolver) {
        Mistakes mistakes = new Mistakes();
        WrittenKeys written = new WrittenKeys(environment, mistakes);
        Section root = written.root();
        SessionTimerProperties properties = root.bindTo(new SessionTimerProperties());

        int workers = root.positive("workers", properties.getWorkers());
        Integer shards = properties.getShards();
        if (properties.getPollInterval().compareTo(MAX_POLL_INTERVAL) > 0) {
            root.report(
                    "poll-interval", "is out of range", "Use at most 1m: it bounds the delay when a wake-up is lost.");
        }
        List<TimerDefinition> timers = new ArrayList<>();
        Set<String> storedNames = new HashSet<>();
        MigrationReader migrations = new MigrationReader();
        for (Section section : written.timers()) {
            TimerDefinition timer = TimerReader.read(section, workers);
            if (timer.ordered() && shards != null && shards > 1) {
                section.report(
                        "ordered",
                        "needs one shard, but session-timer.shards is " + shards,
                        "Set session-timer.shards to 1, or give the ordered timer a service and namespace of its own.");
            }
            if (!hasResolver) {
                checkHours(section, timer, written.calendars().names());
            }
            if (!storedNames.add(timer.storedAs())) {
                section.report(
                        "stored-as",
                        "must differ from that of every other timer, but two are stored as '" + timer.storedAs() + "'",
                        "Remove the timer that has the old name, or give it a 'stored-as' of its own.");
            }
            timers.add(timer);
            migrations.read(section, timer, properties.getStore());
        }
        timers.sort(Comparator.comparing(TimerDefinition::name));

        Settings settings = new Settings(
                namespace(properties, root, environment),
                properties.getStore() == SessionTimerProperties.Store.MEMORY,
                shardCount(root, "shards", shards),
                shardCount(root, "previous-shards", properties.getPreviousShards()),
                workers,
                root.positive("batch-size", properties.getBatchSize()),
                root.positive("poll-interval", properties.getPollInterval()),
                root.positive("lease", properties.getLease()),
                root.positive("command-timeout", properties.getCommandTimeout()),
                properties.getShutdownTimeout(),
                root.inRange("min-replicas", properties.getMinReplicas(), 0, Integer.MAX_VALUE),
                outbox(properties.getOutbox(), root),
                List.copyOf(timers),
                CalendarReader.read(written.calendars(), mistakes),
                migrations.adoptions(),
                migrations.keyExpiries());
        mistakes.throwIfAny();
        return settings;
    }

    private static OptionalInt shardCount(Section root, String key, @Nullable Integer count) {
        return count == null
                ? OptionalInt.empty()
                : OptionalInt.of(root.inRange(key, count, 1, RedisStoreSettings.MAX_SHARDS));
    }

    private static void checkHours(Section section, TimerDefinition timer, List<String> declared) {
        if (timer.hours() != null && !declared.contains(timer.hours())) {
            section.report(
                    "hours",
                    "names unknown business hours",
                    Calendars.declared(declared)
                            + " Correct or declare the name, or add a BusinessHoursResolver bean that knows it.");
        }
    }

    /** For a condition, which runs before the settings are read. {@link #read} reports a value that is no boolean. */
    public static boolean isOutboxEnabled(ConfigurableEnvironment environment) {
        return WrittenKey.allIn(environment).stream()
                .filter(key -> KnownKeys.uniform(String.join("", key.words())).equals("outboxenabled"))
                .findFirst()
                .filter(key -> key.value().matches("(?i)true|on|yes|1"))
                .isPresent();
    }

    private static Settings.OutboxSettings outbox(OutboxProperties outbox, Section root) {
        if (outbox.getRetention().isNegative() || outbox.getRetention().toDays() > 365) {
            root.report("outbox.retention", "is out of range", "Use at most 365d, or 0 to keep no applied rows.");
        }
        return new Settings.OutboxSettings(
                outbox.isEnabled(),
                outbox.getInitializeSchema(),
                Optional.ofNullable(outbox.getSchema()).filter(schema -> !schema.isBlank()),
                root.positive("outbox.poll-interval", outbox.getPollInterval()),
                outbox.getRetention());
    }

    private static String namespace(
            SessionTimerProperties properties, Section root, ConfigurableEnvironment environment) {
        String namespace = properties.getNamespace();
        if (namespace == null) {
            String application =
                    environment.getProperty("spring.application.name", "").strip();
            return application.isEmpty() ? "application" : application;
        }
        if (namespace.contains("${")) {
            root.report("namespace", "holds a placeholder that nothing resolves", "Define it, or give it a default.");
        }
        return namespace;
    }
}
