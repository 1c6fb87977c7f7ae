package io.github.sessiontimer.benchmarks.harness;

import java.util.Locale;

/** What a figure counts. */
public enum Metric {
    CALLS_PER_SECOND,
    REDIS_MICROS_PER_CALL,
    CLIENT_MICROS_PER_CALL,
    P50_MILLIS,
    P99_MILLIS,
    MAX_MILLIS,
    /** Timers that had not come at the time limit. Lateness is then a lower bound. */
    UNDELIVERED,
    DRAINED_PER_SECOND,
    LONGEST_COMMAND_MILLIS,
    LONGEST_PING_MILLIS,
    BYTES_PER_TIMER,
    HEAP_MEGABYTES,
    PERCENT;

    public boolean higherIsBetter() {
        return this == CALLS_PER_SECOND || this == DRAINED_PER_SECOND;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
