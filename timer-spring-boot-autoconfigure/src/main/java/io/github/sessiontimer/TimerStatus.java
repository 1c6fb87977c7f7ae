package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;

/**
 * One session's timer at the moment of asking, by Redis's clock.
 *
 * @param state where the timer is in its life
 * @param stage the stage that it waits for or is in; {@code "timeout"} for a timer without stages
 * @param dueAt that stage's deadline; while paused, the deadline that a resume now would give
 * @param remaining the time until the deadline, or until the next attempt while retrying; never negative. For a
 *     timer with business hours, the time until the deadline is open time.
 * @param attempt how many deliveries of this stage have been made, the one under way included
 */
public record TimerStatus(State state, String stage, Instant dueAt, Duration remaining, int attempt) {

    /** Where a timer is in its life. */
    public enum State {
        /** Waits for its deadline, or is past it and waits for an instance to claim it. */
        PENDING,
        /** Is paused, and keeps its remaining time. */
        PAUSED,
        /** Has been claimed by an instance, whose handler is running or about to begin. */
        FIRING,
        /** Waits for another attempt. */
        RETRYING,
        /** Has used up its attempts, and waits for {@link SessionTimerAdmin}. */
        DEAD,
        /** Has been handled. Reported only for as long as {@code keep-fired} says. */
        FIRED
    }
}
