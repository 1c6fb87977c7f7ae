package io.github.sessiontimer.test;

import io.github.sessiontimer.SessionTimeoutEvent;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;

/** The clock of a test with {@link AutoConfigureTestTimers}. Inject it. */
public interface TestTimers {

    /**
     * Moves time on, from deadline to deadline, and returns when every listener that fell due has run. Later stages,
     * retries, snoozes and timers that listeners start fire too if they are due by then. A listener's exception is
     * retried as in production, and is not thrown here: see {@link #failures()}.
     *
     * @param duration zero delivers what is due now
     */
    void advance(Duration duration);

    /**
     * As {@link #advance}, up to and including this instant.
     *
     * @throws IllegalArgumentException if it is before {@link #now()}
     */
    default void advanceTo(Instant instant) {
        Instant now = now();
        if (instant.isBefore(now)) {
            throw new IllegalArgumentException("Time cannot go back from " + now + " to " + instant + ".");
        }
        advance(Duration.between(now, instant));
    }

    /**
     * Returns the timers' time. Each test method begins at {@link AutoConfigureTestTimers#start()}. Count deadlines
     * from this.
     */
    Instant now();

    /** Returns a clock in UTC that always shows {@link #now()}, to take the place of the application's own. */
    default Clock clock() {
        InstantSource source = this::now;
        return source.withZone(ZoneOffset.UTC);
    }

    /** Returns the events that this test method's listeners have been given, oldest first. A retry is one more. */
    List<SessionTimeoutEvent> fired();

    /**
     * Returns why each of this test method's failed attempts has failed, oldest first: what a listener of timeouts threw
     * or its future failed with, a {@code handler-timeout}, or a calendar that could not be found.
     */
    List<Throwable> failures();
}
