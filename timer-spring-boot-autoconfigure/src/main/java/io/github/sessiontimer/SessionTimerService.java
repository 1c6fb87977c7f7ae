package io.github.sessiontimer;

import java.util.Map;

/** The bean to inject. It is itself the timer named {@value #DEFAULT_TIMER}, and {@link #timer} returns the others. */
public interface SessionTimerService extends SessionTimer {

    /** The name of the timer that needs no declaration. */
    String DEFAULT_TIMER = "default";

    /**
     * Returns a timer declared under {@code session-timer.timers}.
     *
     * @throws IllegalArgumentException if there is none of that name
     */
    SessionTimer timer(String name);

    /**
     * Stops every timer of the session in one atomic step, and returns the results by timer name. That includes timers
     * which only another release of this application declares.
     */
    Map<String, StopResult> stopAll(String sessionId);

    /** Begins a list of up to 100 steps for one session that take effect together or not at all. */
    SessionChange change(String sessionId);
}
