package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** One timer's counters and histograms. All exist from the start, so that {@code rate()} sees the first increment. */
@SuppressWarnings("EnumOrdinal") // Only as an index into arrays that are built from values().
final class TimerMeters {

    private static final Duration[] BUCKETS = LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000, 30_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    final Timer lateness;
    final Timer handler;
    final Counter storeErrors;

    private final MeterRegistry registry;
    private final Tags tags;
    private final Outcome[] outcomes;
    private final Counter[] starts;
    private final Counter[] stops;
    private final Map<String, Counter[]> deliveriesByStage = new ConcurrentHashMap<>();

    TimerMeters(MeterRegistry registry, TimerDefinition timer) {
        this.registry = registry;
        this.tags = Tags.of("timer", timer.name());
        // Only a timer that counts its stages from the start can give one up. That outcome is the last.
        this.outcomes = Arrays.copyOf(Outcome.values(), Outcome.GIVEN_UP.ordinal() + (timer.stagesFromStart() ? 1 : 0));
        this.starts = counters("session.timer.starts", "Calls of start", tags, "result", StartResult.values());
        this.stops = counters("session.timer.stops", "Calls of stop", tags, "result", StopResult.values());
        this.lateness = histogram("session.timer.lateness", "From the deadline to the first attempt's handler");
        this.handler = histogram("session.timer.handler", "Time spent in handlers");
        this.storeErrors = Counter.builder("session.timer.store.errors")
                .description("Calls, polls and renewals that the store failed")
                .tags(tags)
                .register(registry);
        timer.stages().forEach(stage -> deliveriesByStage.put(stage.name(), deliveryCounters(stage.name())));
    }

    Counter starts(StartResult result) {
        return starts[result.ordinal()];
    }

    Counter stops(StopResult result) {
        return stops[result.ordinal()];
    }

    Counter deliveries(String stage, Outcome outcome) {
        Counter[] counters = deliveriesByStage.get(stage);
        if (counters == null) {
            // The store can hold a stage that only another release of the service declares.
            counters = deliveriesByStage.computeIfAbsent(stage, this::deliveryCounters);
        }
        return counters[outcome.ordinal()];
    }

    private Counter[] deliveryCounters(String stage) {
        return counters(
                "session.timer.deliveries",
                "Deliveries that have ended",
                tags.and("stage", stage),
                "outcome",
                outcomes);
    }

    private Counter[] counters(String name, String description, Tags common, String key, Enum<?>[] values) {
        return Arrays.stream(values)
                .map(value -> Counter.builder(name)
                        .description(description)
                        .tags(common.and(key, value.name().toLowerCase(Locale.ROOT)))
                        .register(registry))
                .toArray(Counter[]::new);
    }

    private Timer histogram(String name, String description) {
        return Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
