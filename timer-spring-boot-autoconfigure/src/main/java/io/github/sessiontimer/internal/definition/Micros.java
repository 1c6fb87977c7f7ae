package io.github.sessiontimer.internal.definition;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Converts to and from the stores' unit of time. Rounds up, so that no timer is early. */
public final class Micros {

    private Micros() {}

    public static long of(Duration duration) {
        return TimeUnit.MICROSECONDS.convert(duration.plusNanos(999));
    }

    /** Returns 0 for an instant before the epoch. */
    public static long of(Instant instant) {
        return instant.isBefore(Instant.EPOCH) ? 0 : of(Duration.between(Instant.EPOCH, instant));
    }

    public static Duration toDuration(long micros) {
        return Duration.of(micros, ChronoUnit.MICROS);
    }

    public static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
}
