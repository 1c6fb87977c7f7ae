package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import java.time.Duration;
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

    private static final long MARGIN = Micros.of(Duration.ofSeconds(2));

    /** Returns {@link #NONE} if the calendar opens or closes close to {@code roughlyNow}, or close to the deadline. */
    public static DeadlineForecast of(BusinessHours calendar, long roughlyNow, long span) {
        long from = Math.max(0, roughlyNow - MARGIN);
        long until = from + 2 * MARGIN;
        long due = OpenTimeQuestion.plus(calendar, from, span);
        long moved = OpenTimeQuestion.plus(calendar, until, span) - due;
        if (moved == 0) {
            return new DeadlineForecast(from, until, due, false);
        }
        long open = Micros.of(calendar.between(Micros.toInstant(from), Micros.toInstant(until)));
        return moved == until - from && open == moved ? new DeadlineForecast(from, until, due, true) : NONE;
    }

    /** Returns the deadline of a start at this time, if the forecast covers it. */
    public OptionalLong at(long now) {
        return now < from || now > until
                ? OptionalLong.empty()
                : OptionalLong.of(movesWithClock ? due + now - from : due);
    }
}
