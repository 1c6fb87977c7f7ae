package io.github.sessiontimer;

import java.time.Duration;
import java.util.Optional;

/**
 * One named timer, kept separately for each session. Safe to call from any thread and any instance.
 *
 * <p>A session id is 1 to 512 bytes of UTF-8 and is kept exactly. Input that exceeds a limit throws an
 * {@link IllegalArgumentException}, and nothing is written. A call that Redis has not answered within
 * {@code session-timer.command-timeout} throws a {@link TimerStoreUnavailableException}.
 */
public interface SessionTimer {

    /**
     * Starts the timer with its configured timeout. A running timer is kept, unless {@code on-start} says restart. Once
     * its last stage has been claimed, a new timer begins beside that delivery, and fires only after it has ended.
     */
    StartResult start(String sessionId);

    /** Starts the timer with a timeout of 0 to 10 years. With stages, that is the time until the first one. */
    StartResult start(String sessionId, Duration timeout);

    /** Starts the timer with a timeout, deadline, payload or sequence number of its own, or restarts it. */
    StartResult start(String sessionId, StartOptions options);

    /**
     * Stops the timer in any state, with its retries and dead letters. The result says whether a handler may still act.
     * A handler that stops its own timer, on its own thread, ends only the later stages: it is retried if it throws.
     */
    StopResult stop(String sessionId);

    /**
     * Stops the timer for the message with this number. If a start with a higher number has been seen, the timer keeps
     * running. A start that arrives later, with this number or a lower one, is {@link StartResult#STALE}.
     */
    StopResult stop(String sessionId, long sequence);

    /**
     * Pauses the timer and keeps its remaining time. If a stage's handler is running, the stages after it are paused.
     *
     * @return false if there is nothing to pause, or the timer is paused already
     */
    boolean pause(String sessionId);

    /**
     * Lets a paused timer run for the time that it had left.
     *
     * @return false if the timer was not paused
     */
    boolean resume(String sessionId);

    /** Moves the current stage's deadline to this long from now, as {@link #reschedule(String, StartOptions)} does. */
    default boolean reschedule(String sessionId, Duration remaining) {
        return reschedule(sessionId, StartOptions.defaults().timeout(remaining));
    }

    /**
     * Changes what the options set, in one atomic step, and keeps the rest: stage, payload, numbers and pause. It never
     * creates a timer, and {@code max-lifetime} cuts the new deadline.
     *
     * <p>A {@code timeout} or {@code deadline} moves the current stage. A new {@code after} of the current stage counts
     * from now, or from the start under {@code stages-from: start}. A timer that is retrying begins its stage anew, as a
     * new event. While a handler runs, only the stages to come are changed. Without a {@code timeout} or
     * {@code deadline}, a snoozed stage is never brought forward.
     *
     * @return false if the timer is absent, has fired, is a dead letter, or is in the handler of its last stage
     * @throws IllegalArgumentException if the options have a {@code sequence}, {@code restart}, {@code startedAt} or
     *     {@code used}
     */
    boolean reschedule(String sessionId, StartOptions changes);

    /**
     * Makes the current stage, or its next attempt, due now, whatever its business hours. A pause ends.
     *
     * @return false if the timer is absent, has fired, is a dead letter, or is in a handler
     */
    boolean fireNow(String sessionId);

    /**
     * Returns the timer's state. It is empty if the timer was never started, was stopped, or fired longer ago than
     * {@code keep-fired}. An earlier delivery or a dead letter shows only while no timer runs beside it.
     */
    Optional<TimerStatus> status(String sessionId);

    /**
     * As {@link SessionTimeoutEvent#isCurrent()}, for code that has only the event's id: returns whether that timeout
     * is in a handler or waits for a retry. It is not once it has been handled, stopped, restarted or given up.
     */
    boolean isCurrent(String sessionId, String eventId);

    /** Returns how many sessions wait for their deadline. Paused, firing, retrying and dead timers do not count. */
    long count();

    /** Returns the same timer with calls that never block. */
    AsyncSessionTimer async();
}
