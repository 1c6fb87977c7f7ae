package io.github.sessiontimer.benchmarks.harness;

import java.util.Locale;

/** What a figure counts. */
public enum Metric {
    CALLS_PER_SECOND,
    REDIS_MICROS_PER_CALL,
    CLIENT_MICROS_PER_CALL,
    PROXY_MICROS_PER_CALL,
    /** A server and its workers, without Redis. */
    SERVER_MICROS_PER_CALL,
    LOAD_MICROS_PER_CALL,
    REDIS_CPU_PERCENT,
    CLIENT_CPU_PERCENT,
    SCRIPTS_PER_SECOND,
    SCRIPTS_PER_SHARD_SECOND,
    P50_MILLIS,
    P99_MILLIS,
    MAX_MILLIS,
    /** The lateness of a thread that only sleeps. */
    PARK_P50_MILLIS,
    PARK_P99_MILLIS,
    /** Timers that had not come at the time limit. Lateness is then a lower bound. */
    UNDELIVERED,
    DRAINED_PER_SECOND,
    /** How many timers were drained, where that is not fixed. */
    BACKLOG,
    LONGEST_COMMAND_MILLIS,
    LONGEST_PING_MILLIS,
    PAUSE_ROUND_TRIPS,
    RESUME_ROUND_TRIPS,
    RESCHEDULE_ROUND_TRIPS,
    /** The most of those three. */
    ROUND_TRIPS,
    /** Calls that threw instead of answering. */
    FAILED_CALLS,
    BYTES_PER_TIMER,
    HEAP_MEGABYTES,
    /** For each group that has ended. */
    REDIS_BYTES_LEFT,
    HEAP_BYTES_LEFT,
    /** The deliveries of the group that got the most, divided by those of the group that got the fewest. */
    MOST_TO_FEWEST,
    PERCENT;

    public boolean higherIsBetter() {
        return this == CALLS_PER_SECOND || this == DRAINED_PER_SECOND || this == PERCENT;
    }

    public boolean isBetter(double figure, double than) {
        return higherIsBetter() ? figure > than : figure < than;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
