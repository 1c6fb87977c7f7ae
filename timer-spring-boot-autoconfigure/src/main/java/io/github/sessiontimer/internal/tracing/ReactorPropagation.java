package io.github.sessiontimer.internal.tracing;

import org.apache.commons.logging.LogFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import reactor.core.publisher.Hooks;

/** In WebFlux the current span is in Reactor's context, which a start cannot reach unless Reactor puts it on the thread. */
public final class ReactorPropagation {

    private static final String KEY = "spring.reactor.context-propagation";

    private ReactorPropagation() {}

    /** Does what {@code auto} does, unless the application has chosen otherwise. */
    public static void enable(Environment environment) {
        String chosen = Binder.get(environment)
                .bind(KEY, String.class)
                .orElseGet(() -> "")
                .strip();
        if (chosen.isEmpty()) {
            Hooks.enableAutomaticContextPropagation();
        } else if (!chosen.equalsIgnoreCase("auto")) {
            LogFactory.getLog(ReactorPropagation.class)
                    .warn("A timer has propagate: true, but with " + KEY + ": " + chosen + " a start sees the request's"
                            + " trace only within Reactor's handle and tap. Remove that key, or set it to auto.");
        }
    }
}
