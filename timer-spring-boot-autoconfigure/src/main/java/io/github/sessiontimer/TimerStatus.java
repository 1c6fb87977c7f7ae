package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * One session's timer at the moment of asking, by Redis's clock.
 *
 * @param state where the timer is in its life
 * @param stage the stage that it waits for or is in; {@code "timeout"} for a timer without stages
 * @param dueAt that stage's deadline; while paused, the deadline that a resume now would give
 * @param remaining the time until the deadline, or until the next attempt while retrying; never negative. For a
 *     timer with business hours, the time until the deadline is open time.
 * @param attempt how many deliveries of this stage have been made, the one under way included
 * @param occurrence which one of a stage that repeats it waits for or is in, from 1. {@code dueAt} is that one's.
 * @param used the time since the start, less pauses, in open time. It is present for a timer with {@code stages-from:
 *     start} or business hours, unless that has {@code FIRED}.
 * @param deadlines those of this stage and of the later ones that are known, in order; while paused, as if it were
 *     resumed now. Later ones are known under {@code stages-from: start}, without their jitter. A stage that repeats
 *     has the deadline of its first occurrence.
 */
public record TimerStatus(
        State state,
        String stage,
        Instant dueAt,
        Duration remaining,
        int attempt,
        int occurrence,
        Optional<Duration> used,
        Map<String, Instant> deadlines) {

    /** Makes the status of a timer of which only this one deadline is known. */
    public TimerStatus(State state, String stage, Instant dueAt, Duration remaining, int attempt) {
        this(state, stage, dueAt, remaining, attempt, 1, Optional.empty(), Map.of(stage, dueAt));
    }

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
