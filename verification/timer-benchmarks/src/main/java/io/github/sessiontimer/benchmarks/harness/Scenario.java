package io.github.sessiontimer.benchmarks.harness;

import java.util.Locale;

/** What can be measured, in the order in which it runs. */
public enum Scenario {
    MEMORY,
    THREADS_64,
    THREADS_200,
    THREADS_1,
    ASYNC,
    LATENESS,
    BURST,
    MIX,
    GROWTH,
    IDLE,
    SCALE_OUT,
    CLUSTER;

    /** Whether systems are compared on it. The other scenarios study the starter alone. */
    public boolean isCompared() {
        return compareTo(BURST) <= 0;
    }

    /** Its name on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
