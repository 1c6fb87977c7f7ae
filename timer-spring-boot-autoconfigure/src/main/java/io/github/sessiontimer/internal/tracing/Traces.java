package io.github.sessiontimer.internal.tracing;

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
        public void observe(Observation delivery, String trace, Observation.CheckedRunnable<Exception> handler)
                throws Exception {
            delivery.observeChecked(handler);
        }
    };

    /** Starts the observation with a span that links to the captured one, and runs the handler with its baggage. */
    void observe(Observation delivery, String trace, Observation.CheckedRunnable<Exception> handler) throws Exception;
}
