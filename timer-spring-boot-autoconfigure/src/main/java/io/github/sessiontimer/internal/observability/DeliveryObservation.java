package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.tracing.Traces;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;

/** Makes each delivery an observation, and so a span, unless nothing but meters would come of it. */
public final class DeliveryObservation implements HandlerDecorator {

    private static final String NAME = "session.timer.delivery";

    private final ObservationRegistry registry;
    private final Traces traces;

    public DeliveryObservation(ObservationRegistry registry, Traces traces) {
        this.registry = registry;
        this.traces = traces;
    }

    @Override
    public TimeoutHandler decorate(TimeoutHandler handler) {
        ObservationAudience audience = new ObservationAudience(registry);
        return timeout -> {
            String trace = timeout.claim().trace();
            if (trace != null) {
                traces.observe(observationOf(timeout), trace, () -> handler.handle(timeout));
            } else if (audience.wantsMoreThanMeters()) {
                observationOf(timeout).observeChecked(() -> handler.handle(timeout));
            } else {
                handler.handle(timeout);
            }
        };
    }

    private Observation observationOf(Timeout timeout) {
        String timer = timeout.timer().name();
        Claim claim = timeout.claim();
        return Observation.createNotStarted(NAME, registry)
                .contextualName("timeout " + timer)
                .lowCardinalityKeyValue("timer", timer)
                .lowCardinalityKeyValue("stage", claim.stage())
                .highCardinalityKeyValue("session.id", claim.lease().sessionId())
                .highCardinalityKeyValue("attempt", Integer.toString(claim.attempt()));
    }
}
