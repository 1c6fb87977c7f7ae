package io.github.sessiontimer.internal.service;

import org.jspecify.annotations.Nullable;

/** Gives a timer with {@code propagate: true} the text to store with a start. It is asked on the caller's thread. */
@FunctionalInterface
public interface TraceCapture {

    /** Returns the current trace context and baggage, or null if there is none. */
    @Nullable
    String capture(String timer);
}
