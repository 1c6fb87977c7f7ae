package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

/**
 * A start's deadline in business hours, worked out ahead so that the store need not {@linkplain OpenTimeQuestion ask}.
 * The instance knows the store's clock only roughly, so the forecast covers a few seconds, and is exact for each moment
 * of them: while the calendar is open the deadline moves with the clock, and while it is closed it stands still.
 *
 * @param due the deadline of a start at {@code from}
 */
public record DeadlineForecast(long from, long until, long due, boolean movesWithClock) {

    /** Covers no time at all. */
    public static final DeadlineForecast NONE = new DeadlineForecast(0, -1, 0, false);

    private static final Duration MARGIN = Duration.ofSeconds(2);

    /** Returns {@link #NONE} if the calendar opens or closes close to {@code roughlyNow}, or close to the deadline. */
    public static DeadlineForecast of(BusinessHours calendar, long roughlyNow, long span) {
        Instant from = Micros.toInstant(roughlyNow).minus(MARGIN);
        Instant until = Micros.toInstant(roughlyNow).plus(MARGIN);
        long width = Micros.of(until) - Micros.of(from);
        long due = Micros.of(calendar.plus(from, Micros.toDuration(span)));
        long moved = Micros.of(calendar.plus(until, Micros.toDuration(span))) - due;
        boolean isSteady = moved == 0 || (moved == width && Micros.of(calendar.between(from, until)) == width);
        return isSteady ? new DeadlineForecast(Micros.of(from), Micros.of(until), due, moved > 0) : NONE;
    }

    /** Returns the deadline of a start at this time, if the forecast covers it. */
    public OptionalLong at(long now) {
        return now < from || now > until ? OptionalLong.empty() : OptionalLong.of(movesWithClock ? due + now - from : due);
    }
}
