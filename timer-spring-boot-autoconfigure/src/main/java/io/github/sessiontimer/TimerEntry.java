package io.github.sessiontimer;

import java.time.Instant;
import java.util.Optional;

/**
 * One session's timer in a list.
 *
 * @param timer the timer's name
 * @param sessionId the session id, exactly as it was given to the start
 * @param group the timer's group, if it has one
 * @param status the timer at the moment at which it was read
 * @param since when it was paused, or when it became a dead letter; empty in any other state
 * @param error why it is a dead letter; empty in any other state
 */
public record TimerEntry(
        String timer,
        String sessionId,
        Optional<String> group,
        TimerStatus status,
        Optional<Instant> since,
        Optional<String> error) {}
