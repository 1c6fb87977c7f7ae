package io.github.sessiontimer.test;

import java.time.Duration;
import java.time.Instant;

/** The clock of a test with {@link AutoConfigureTestTimers}. Inject it. */
public interface TestTimers {

    /**
     * Moves time on, from deadline to deadline, and returns when every listener that fell due has run. Later stages,
     * retries, snoozes and timers that listeners start fire too if they are due by then. A listener's exception is
     * retried as in production, and is not thrown here.
     *
     * @param duration zero delivers what is due now
     */
    void advance(Duration duration);

    /** Returns the timers' time, which is the real time when a test method begins. Count deadlines from this. */
    Instant now();
}
