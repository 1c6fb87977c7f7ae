package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timer's status as far as it can be told without its calendar.
 *
 * @param openTime what it takes to finish the status; null unless the timer has business hours
 */
public record StoredStatus(TimerStatus status, @Nullable Progress openTime) {

    /** Returns the timer that runs, or else an owed delivery, the last one that fired, or the newest dead letter. */
    static Optional<StoredStatus> of(TimerDefinition timer, Entry entry, long now) {
        Entry.Fired fired = entry.fired;
        if (entry.head() == null && fired != null && fired.until() > now) {
            String stage = timer.stageOrFirst(fired.stage());
            Instant dueAt = Micros.toInstant(fired.dueAt());
            return Optional.of(new StoredStatus(
                    new TimerStatus(TimerStatus.State.FIRED, stage, dueAt, Duration.ZERO, fired.attempts()), null));
        }
        return Optional.ofNullable(entry.shown()).map(countdown -> of(timer, countdown, now));
    }

    public static StoredStatus of(TimerDefinition timer, Countdown countdown, long now) {
        Progress progress = Progress.of(timer, countdown, now);
        return new StoredStatus(progress.statusWithoutCalendar(), countdown.hours == null ? null : progress);
    }

    /** Returns the status as users see it. It may block, as {@code calendars} may. */
    public TimerStatus resolve(Function<String, BusinessHours> calendars) {
        return openTime == null ? status : openTime.status(calendars);
    }
}
