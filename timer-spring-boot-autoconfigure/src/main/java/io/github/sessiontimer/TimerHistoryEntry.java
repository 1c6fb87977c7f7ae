package io.github.sessiontimer;

import java.time.Instant;
import java.util.OptionalLong;

/**
 * One change of a session's timer, as {@code keep-history} has recorded it.
 *
 * @param at when it happened, by Redis's clock
 * @param timer the timer's name
 * @param stage the stage that it concerned; {@code "timeout"} for a timer without stages
 * @param action one of started, restarted, stopped, stale, paused, resumed, rescheduled, handled, failed, snoozed,
 *     given_up, dropped, postponed, dead, replayed and discarded
 * @param detail text for people, such as the handler's error or the new deadline; may be empty
 * @param instance the instance that made the change: its host, its process id, and a few random characters
 * @param sequence the number of the start, stop or stale call; for any other action, that of the start that the timer ran from
 */
public record TimerHistoryEntry(
        Instant at, String timer, String stage, String action, String detail, String instance, OptionalLong sequence) {}
