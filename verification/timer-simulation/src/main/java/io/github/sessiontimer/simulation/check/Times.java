package io.github.sessiontimer.simulation.check;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Times and spans in microseconds. */
public final class Times {

    public static final long MILLI = 1_000;
    public static final long SECOND = 1_000_000;

    /** Stands for a time, span or number that is not given. */
    public static final long NONE = Long.MIN_VALUE;

    /** A Monday at midnight, from which times are shown. */
    public static final long ZERO = of(Instant.parse("2027-01-04T00:00:00Z"));

    private Times() {}

    public static long of(Instant instant) {
        return instant.getEpochSecond() * SECOND + instant.getNano() / 1000;
    }

    public static Instant instant(long time) {
        return Instant.ofEpochSecond(time / SECOND, time % SECOND * 1000);
    }

    public static Duration duration(long span) {
        return Duration.ofNanos(span * 1000);
    }

    public static String show(long time) {
        return seconds(time - ZERO);
    }

    public static String seconds(long span) {
        return String.format(Locale.ROOT, "%.6f", (double) span / SECOND);
    }
}
