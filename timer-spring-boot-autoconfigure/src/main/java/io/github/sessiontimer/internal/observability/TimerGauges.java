package io.github.sessiontimer.internal.observability;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.service.KnownTimers;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The gauges, and the thread that keeps their cache fresh. A value that is not known now reads as NaN. */
public final class TimerGauges implements SmartLifecycle, AutoCloseable {

    private final MeterRegistry registry;
    private final CountsCache cache;
    private final KnownTimers known;
    private final Map<String, List<Meter>> gauges = new ConcurrentHashMap<>();
    private Set<String> undeclared = Set.of();

    private @Nullable ScheduledExecutorService refresher;

    public TimerGauges(MeterRegistry registry, Settings settings, TimerStore store, EngineLifecycle lifecycle) {
        this.registry = registry;
        this.known = new KnownTimers(settings, store);
        this.cache = new CountsCache(store, settings.timers(), System::nanoTime);
        for (TimerDefinition timer : settings.timers()) {
            registerCounts(timer.name());
            age(
                    timer.name(),
                    "poll.age",
                    "Time since the stalest shard answered a poll",
                    () -> lifecycle.pollAge(timer.name()));
        }
    }

    /** A timer that this instance does not declare has gauges for as long as it is in use. */
    private void refresh() {
        List<TimerDefinition> timers = known.undeclared();
        Set<String> names = timers.stream().map(TimerDefinition::name).collect(Collectors.toSet());
        undeclared.stream().filter(name -> !names.contains(name)).forEach(this::unregister);
        names.stream().filter(name -> !undeclared.contains(name)).forEach(this::registerCounts);
        undeclared = names;
        cache.refresh(timers);
    }

    private void unregister(String timer) {
        Objects.requireNonNullElse(gauges.remove(timer), List.<Meter>of()).forEach(registry::remove);
    }

    private List<Meter> gaugesOf(String timer) {
        return gauges.computeIfAbsent(timer, first -> new ArrayList<>());
    }

    private void registerCounts(String timer) {
        count(timer, "pending", "Timers that wait for their deadline or for a claim", TimerCounts::pending);
        count(timer, "backlog", "Pending timers that are past their deadline", TimerCounts::backlog);
        count(timer, "firing", "Timeouts in a handler or between attempts", TimerCounts::firing);
        count(timer, "paused", "Timers that are paused", TimerCounts::paused);
        count(timer, "dead", "Dead letters", TimerCounts::dead);
        count(timer, "suspended", "1 while delivery is suspended", counts -> counts.suspended() ? 1 : 0);
        age(
                timer,
                "overdue",
                "How long the oldest unclaimed timeout has been due, without those of suspended groups",
                () -> cache.current(timer).map(TimerCounts::overdue));
        age(
                timer,
                "suspended.overdue",
                "How long a suspended group's oldest timeout has been due",
                () -> cache.current(timer).map(TimerCounts::suspendedOverdue));
    }

    private void count(String timer, String name, String description, ToLongFunction<TimerCounts> part) {
        Supplier<Number> value = () -> cache.current(timer)
                .map(counts -> (double) part.applyAsLong(counts))
                .orElse(Double.NaN);
        gaugesOf(timer)
                .add(Gauge.builder("session.timer." + name, value)
                        .description(description)
                        .tag("timer", timer)
                        .register(registry));
    }

    private void age(String timer, String name, String description, Supplier<Optional<Duration>> age) {
        Supplier<Number> nanos =
                () -> age.get().map(known -> (double) known.toNanos()).orElse(Double.NaN);
        gaugesOf(timer)
                .add(TimeGauge.builder("session.timer." + name, nanos, NANOSECONDS)
                        .description(description)
                        .tag("timer", timer)
                        .register(registry));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
    public synchronized void start() {
        if (refresher == null) {
            CustomizableThreadFactory threads = new CustomizableThreadFactory("session-timer-gauges-");
            threads.setDaemon(true);
            refresher = Executors.newSingleThreadScheduledExecutor(threads);
            refresher.scheduleWithFixedDelay(this::refresh, 0, cache.periodMillis(), MILLISECONDS);
        }
    }

    @Override
    public synchronized void stop() {
        if (refresher != null) {
            refresher.shutdownNow();
            refresher = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return refresher != null;
    }

    /** A registry that outlives the context would keep these gauges in place of the next context's. */
    @Override
    public void close() {
        stop();
        gauges.keySet().forEach(this::unregister);
    }
}
