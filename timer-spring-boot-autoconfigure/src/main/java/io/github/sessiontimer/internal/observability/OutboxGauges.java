package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.internal.outbox.OutboxStatus;
import io.github.sessiontimer.internal.outbox.OutboxThreads;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** The outbox's gauges, and the thread that keeps them fresh. While the database does not answer, they read as NaN. */
public final class OutboxGauges implements SmartLifecycle, AutoCloseable {

    private static final long PERIOD = TimeUnit.SECONDS.toNanos(1);
    private static final long MAX_PERIOD = TimeUnit.SECONDS.toNanos(10);

    /** Counting a large table is slow, so the next count waits this many times as long as the last one took. */
    private static final int REST_FACTOR = 20;

    /** How long after it was due a count may still be missing. */
    private static final long GRACE = TimeUnit.SECONDS.toNanos(10);

    private record Reading(OutboxStatus status, long validUntil) {}

    private final MeterRegistry registry;
    private final OutboxAdmin outbox;
    private final List<Meter> gauges;

    private volatile @Nullable Reading reading;
    private @Nullable ScheduledExecutorService thread;

    public OutboxGauges(MeterRegistry registry, OutboxAdmin outbox) {
        this.registry = registry;
        this.outbox = outbox;
        this.gauges = List.of(
                Gauge.builder("session.timer.outbox.pending", () -> current(OutboxStatus::pending))
                        .description("Committed changes in the outbox's table")
                        .register(registry),
                Gauge.builder("session.timer.outbox.failed", () -> current(OutboxStatus::failed))
                        .description("Rows of the outbox that cannot be applied")
                        .register(registry),
                TimeGauge.builder(
                                "session.timer.outbox.age",
                                () -> current(status -> status.age().toMillis()),
                                TimeUnit.MILLISECONDS)
                        .description("Time since the oldest change in the outbox was made")
                        .register(registry));
    }

    private double current(ToDoubleFunction<OutboxStatus> part) {
        Reading last = reading;
        return last == null || System.nanoTime() - last.validUntil() > 0
                ? Double.NaN
                : part.applyAsDouble(last.status());
    }

    private void refresh(ScheduledExecutorService on) {
        long rest = PERIOD;
        try {
            long began = System.nanoTime();
            OutboxStatus status = outbox.status();
            long ended = System.nanoTime();
            rest = Math.max(PERIOD, Math.min(MAX_PERIOD, REST_FACTOR * (ended - began)));
            reading = new Reading(status, ended + rest + GRACE);
        } catch (RuntimeException reportedByTheRelay) {
            reading = null;
        }
        var unused = on.schedule(() -> refresh(on), rest, TimeUnit.NANOSECONDS);
    }

    @Override
    public synchronized void start() {
        if (thread == null) {
            ScheduledExecutorService started = OutboxThreads.named("gauges");
            started.execute(() -> refresh(started));
            thread = started;
        }
    }

    @Override
    public synchronized void stop() {
        if (thread != null) {
            thread.shutdownNow();
            thread = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return thread != null;
    }

    /** A registry that outlives the context would keep these gauges in place of the next context's. */
    @Override
    public void close() {
        stop();
        gauges.forEach(registry::remove);
    }
}
