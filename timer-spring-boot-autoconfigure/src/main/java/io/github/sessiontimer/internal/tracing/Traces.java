package io.github.sessiontimer.internal.tracing;

import io.github.sessiontimer.internal.engine.host.Continuation.Step;
import io.github.sessiontimer.internal.service.TraceCapture;
import io.micrometer.observation.Observation;
import org.jspecify.annotations.Nullable;

/** Both ends of propagation, in types that a host without Micrometer Tracing has too. */
public interface Traces extends TraceCapture {

    Traces NONE = new Traces() {
        @Override
        public @Nullable String capture(String timer) {
            return null;
        }

        @Override
        public Step link(Observation delivery, String trace, Step handler) {
            return handler;
        }
    };

    /** Gives a started observation a span that links to the captured one, and returns the handler with its baggage. */
    Step link(Observation delivery, String trace, Step handler);
}
