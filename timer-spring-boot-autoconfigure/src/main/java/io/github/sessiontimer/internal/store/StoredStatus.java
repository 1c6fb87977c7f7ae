package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timer's status as far as a store can tell it, which knows no calendars.
 *
 * @param openTime null unless the timer waits for a deadline in business hours
 */
public record StoredStatus(TimerStatus status, @Nullable InHours openTime) {

    /**
     * What it takes to finish the status.
     *
     * @param now the store's clock
     * @param latest the time to which {@code max-lifetime} would cut the deadline of a resume now
     */
    public record InHours(String hours, long now, long latest) {}

    /** Returns the status as users see it. It may block, as {@code calendars} may. */
    public TimerStatus resolve(Function<String, BusinessHours> calendars) {
        if (openTime == null) {
            return status;
        }
        BusinessHours calendar = calendars.apply(openTime.hours());
        Instant now = Micros.toInstant(openTime.now());
        Instant dueAt = status.dueAt();
        if (status.state() == TimerStatus.State.PAUSED) {
            dueAt = Micros.toInstant(Math.min(Micros.of(calendar.plus(now, status.remaining())), openTime.latest()));
        }
        Duration remaining = dueAt.isAfter(now) ? calendar.between(now, dueAt) : Duration.ZERO;
        return new TimerStatus(status.state(), status.stage(), dueAt, remaining, status.attempt());
    }
}
