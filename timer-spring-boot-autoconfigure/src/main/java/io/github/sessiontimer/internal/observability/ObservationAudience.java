package io.github.sessiontimer.internal.observability;

import io.micrometer.core.instrument.observation.MeterObservationHandler;
import io.micrometer.observation.ObservationHandler.CompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.ObservationRegistry.ObservationConfig;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Tells whether a registry has a handler that does more than record meters.
 *
 * <p>Actuator always adds a meter handler, which looks up a timer and a long task timer for every observation. That
 * costs several times as much as all the timers' own meters, to measure what {@code session.timer.handler} already
 * does. Micrometer has no public way to list handlers; if the private one goes away, every delivery is observed.
 */
final class ObservationAudience {

    private static final boolean HAS_METERS = ClassUtils.isPresent(
            "io.micrometer.core.instrument.observation.MeterObservationHandler",
            ObservationAudience.class.getClassLoader());

    /** The registry's own list, so a handler that is added later counts too. */
    private final @Nullable List<?> handlers;

    ObservationAudience(ObservationRegistry registry) {
        this.handlers = handlersOf(registry.observationConfig());
    }

    boolean wantsMoreThanMeters() {
        return handlers == null || !onlyMeters(handlers);
    }

    private static boolean onlyMeters(List<?> handlers) {
        // By index, as an iterator would be garbage on every delivery. Handlers are never removed.
        for (int i = 0; i < handlers.size(); i++) {
            Object handler = handlers.get(i);
            boolean meters = handler instanceof CompositeObservationHandler group
                    ? onlyMeters(group.getHandlers())
                    : HAS_METERS && handler instanceof MeterObservationHandler;
            if (!meters) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable List<?> handlersOf(ObservationConfig config) {
        try {
            Method getter = ObservationConfig.class.getDeclaredMethod("getObservationHandlers");
            getter.setAccessible(true);
            return (List<?>) getter.invoke(config);
        } catch (ReflectiveOperationException | RuntimeException e) {
            return null;
        }
    }
}
