package io.github.sessiontimer.internal.observability;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.service.CallObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Records calls and deliveries. It is on the hottest paths, so it neither asks the registry nor allocates. */
public final class MeterRecorder implements CallObserver, EngineObserver {

    private final Map<String, TimerMeters> meters = new HashMap<>();
    private final Counter losses;

    public MeterRecorder(MeterRegistry registry, List<TimerDefinition> timers) {
        timers.forEach(timer -> meters.put(timer.name(), new TimerMeters(registry, timer)));
        this.losses = Counter.builder("session.timer.losses")
                .description("Times that Redis came back empty or with older data")
                .register(registry);
    }

    @Override
    public void started(String timer, StartResult result) {
        of(timer).starts(result).increment();
    }

    @Override
    public void stopped(String timer, StopResult result) {
        // A stop or an operator's call can be for a timer that this instance does not declare, which has only gauges.
        if (meters.containsKey(timer)) {
            of(timer).stops(result).increment();
        }
    }

    @Override
    public void callFailed(String timer) {
        if (meters.containsKey(timer)) {
            of(timer).storeErrors.increment();
        }
    }

    @Override
    public void began(String timer, long latenessNanos) {
        // A timer ignores a negative amount, and the delivery would be missing from the count.
        of(timer).lateness.record(Math.max(0, latenessNanos), NANOSECONDS);
    }

    @Override
    public void ran(String timer, long handlerNanos) {
        of(timer).handler.record(handlerNanos, NANOSECONDS);
    }

    @Override
    public void ended(String timer, String stage, Outcome outcome) {
        if (meters.containsKey(timer)) {
            of(timer).deliveries(stage, outcome).increment();
        }
    }

    @Override
    public void storeFailed(String timer) {
        of(timer).storeErrors.increment();
    }

    @Override
    public void timersLost() {
        losses.increment();
    }

    private TimerMeters of(String timer) {
        return Objects.requireNonNull(meters.get(timer), timer);
    }
}
