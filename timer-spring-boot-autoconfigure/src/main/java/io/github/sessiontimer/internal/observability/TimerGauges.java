package io.github.sessiontimer.internal.observability;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The gauges, and the thread that keeps their cache fresh. A value that is not known now reads as NaN. */
public final class TimerGauges implements SmartLifecycle, AutoCloseable {

    private final MeterRegistry registry;
    private final CountsCache cache;
    private final List<Meter> gauges = new ArrayList<>();

    private @Nullable ScheduledExecutorService refresher;

    public TimerGauges(
            MeterRegistry registry, List<TimerDefinition> timers, TimerStore store, EngineLifecycle lifecycle) {
        this.registry = registry;
        this.cache = new CountsCache(store, timers, System::nanoTime);
        timers.forEach(timer -> register(timer.name(), lifecycle));
    }

    private void register(String timer, EngineLifecycle lifecycle) {
        count(timer, "pending", "Timers that wait for their deadline or for a claim", TimerCounts::pending);
        count(timer, "backlog", "Pending timers that are past their deadline", TimerCounts::backlog);
        count(timer, "firing", "Timeouts in a handler or between attempts", TimerCounts::firing);
        count(timer, "paused", "Timers that are paused", TimerCounts::paused);
        count(timer, "dead", "Dead letters", TimerCounts::dead);
        count(timer, "suspended", "1 while delivery is suspended", counts -> counts.suspended() ? 1 : 0);
        age(
                timer,
                "overdue",
                "How long the oldest unclaimed timeout has been due",
                () -> cache.current(timer).map(TimerCounts::overdue));
        age(timer, "poll.age", "Time since the stalest shard answered a poll", () -> lifecycle.pollAge(timer));
    }

    private void count(String timer, String name, String description, ToLongFunction<TimerCounts> part) {
        Supplier<Number> value = () -> cache.current(timer)
                .map(counts -> (double) part.applyAsLong(counts))
                .orElse(Double.NaN);
        gauges.add(Gauge.builder("session.timer." + name, value)
                .description(description)
                .tag("timer", timer)
                .register(registry));
    }

    private void age(String timer, String name, String description, Supplier<Optional<Duration>> age) {
        Supplier<Number> nanos =
                () -> age.get().map(known -> (double) known.toNanos()).orElse(Double.NaN);
        gauges.add(TimeGauge.builder("session.timer." + name, nanos, NANOSECONDS)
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
            refresher.scheduleWithFixedDelay(cache::refresh, 0, cache.periodMillis(), MILLISECONDS);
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
        gauges.forEach(registry::remove);
    }
}
