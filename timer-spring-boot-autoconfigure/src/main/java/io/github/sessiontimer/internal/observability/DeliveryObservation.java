package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.internal.engine.host.Continuation;
import io.github.sessiontimer.internal.engine.host.Continuation.Step;
import io.github.sessiontimer.internal.engine.host.Timeout;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.tracing.Traces;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.jspecify.annotations.Nullable;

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
            if (trace == null && !audience.wantsMoreThanMeters()) {
                return handler.handle(timeout);
            }
            Observation observation = observationOf(timeout).start();
            Step step = () -> handler.handle(timeout);
            try {
                if (trace != null) {
                    step = traces.link(observation, trace, step);
                }
            } catch (RuntimeException e) {
                observation.error(e).stop();
                throw e;
            }
            return step.wrapped(part -> () -> runIn(observation, part)).run();
        };
    }

    /** The observation is open on the thread of each step, and ends with the last. */
    private static @Nullable Continuation runIn(Observation observation, Step step) throws Exception {
        Continuation rest = null;
        try (Observation.Scope unused = observation.openScope()) {
            rest = step.run();
            return rest;
        } catch (Throwable failure) {
            observation.error(failure);
            throw failure;
        } finally {
            if (rest == null) {
                observation.stop();
            }
        }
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
