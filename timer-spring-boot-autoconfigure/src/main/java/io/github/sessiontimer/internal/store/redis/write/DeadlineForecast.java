package io.github.sessiontimer.internal.store.redis.write;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.Micros;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a start's deadline in business hours depends on the time of the start. An instance knows Redis's clock only
 * roughly, so the forecast covers a few seconds, and is exact for each moment of them: while the calendar is open the
 * deadline moves with the clock, and while it is closed it stands still.
 */
record DeadlineForecast(long until, boolean movesWithClock) {

    private static final long MARGIN = Micros.of(Duration.ofSeconds(2));

    /** Returns the first moment that a forecast around this time covers. */
    static long from(long roughlyNow) {
        return Math.max(0, roughlyNow - MARGIN);
    }

    /**
     * Returns null if the calendar opens or closes in those seconds, or close to the deadline.
     *
     * @param dueAt the deadline of a start at {@code from}
     */
    static @Nullable DeadlineForecast of(BusinessHours calendar, long from, long span, long dueAt) {
        long until = from + 2 * MARGIN;
        long moved = Micros.of(calendar.plus(Micros.toInstant(until), Micros.toDuration(span))) - dueAt;
        if (moved == 0 && dueAt >= until) {
            return new DeadlineForecast(until, false);
        }
        long open = Micros.of(calendar.between(Micros.toInstant(from), Micros.toInstant(until)));
        return moved == until - from && open == moved ? new DeadlineForecast(until, true) : null;
    }
}
