package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** What the endpoint can do to one session's timer, from the text that an operator has typed. */
public final class SessionActions {

    private final SessionTimerService timers;

    public SessionActions(SessionTimerService timers) {
        this.timers = timers;
    }

    boolean fireNow(String timer, String sessionId) {
        return timers.timer(timer).fireNow(sessionId);
    }

    boolean reschedule(String timer, String sessionId, @Nullable String remaining, @Nullable String deadline) {
        StartOptions changes;
        if (remaining != null && deadline == null) {
            changes = StartOptions.defaults().timeout(duration(remaining.strip()));
        } else if (deadline != null && remaining == null) {
            changes = StartOptions.defaults().deadline(time(deadline.strip()).toInstant());
        } else {
            throw new IllegalArgumentException("A reschedule needs one of the JSON fields 'remaining' and 'deadline'.");
        }
        return timers.timer(timer).reschedule(sessionId, changes);
    }

    /** Spring would read a bare number as milliseconds, which an operator hardly means. */
    private static Duration duration(String text) {
        String problem = "The remaining time '" + text + "' is no duration with a unit, such as 90s, 10m or PT1H30M.";
        if (text.matches("[+-]?[0-9]*")) {
            throw new IllegalArgumentException(problem);
        }
        try {
            return DurationStyle.detectAndParse(text.replaceFirst("^([0-9]+) +([A-Za-z]+)$", "$1$2"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }

    private static OffsetDateTime time(String text) {
        try {
            return OffsetDateTime.parse(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "The deadline '" + text + "' is no time with an offset, such as 2027-03-29T13:30:00+02:00.", e);
        }
    }
}
