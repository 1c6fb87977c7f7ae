package io.github.sessiontimer.benchmarks;

import java.util.Arrays;

/** Exact percentiles by nearest rank. Unlike a histogram it takes negative values, which early timers have. */
public final class Percentiles {

    private final double[] sorted;

    public Percentiles(double[] values) {
        sorted = values.clone();
        Arrays.sort(sorted);
    }

    /** From 0, the least value, to 100, the greatest. Not a number if there are no values. */
    public double at(double percentile) {
        int rank = (int) Math.ceil(percentile * sorted.length / 100);
        return sorted.length == 0 ? Double.NaN : sorted[Math.max(rank, 1) - 1];
    }
}
