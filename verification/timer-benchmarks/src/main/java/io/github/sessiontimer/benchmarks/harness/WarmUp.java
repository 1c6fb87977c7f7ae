package io.github.sessiontimer.benchmarks.harness;

import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;

/** Repeats a slice of load until the JIT compilers have gone quiet and the rate has stopped rising. */
final class WarmUp {

    static final Duration SLICE = Duration.ofMillis(500);

    private static final int CALM_SLICES = 3;
    private static final double QUIET_COMPILER_SHARE = 0.05;
    private static final double RISE = 1.05;

    private double bestRate;
    private int calmSlices;

    /** Returns false if the limit came first. The slice returns its rate, or a constant if its load is paced. */
    static boolean run(Duration limit, LongSupplier compilerMillis, DoubleSupplier slice) {
        WarmUp warmUp = new WarmUp();
        long end = System.nanoTime() + limit.toNanos();
        while (System.nanoTime() - end < 0) {
            long began = System.nanoTime();
            long compiled = compilerMillis.getAsLong();
            double rate = slice.getAsDouble();
            double compilerShare = (compilerMillis.getAsLong() - compiled) * 1e6 / (double) (System.nanoTime() - began);
            if (warmUp.isSteadyAfter(rate, compilerShare)) {
                return true;
            }
        }
        return false;
    }

    boolean isSteadyAfter(double rate, double compilerShare) {
        boolean calm = compilerShare < QUIET_COMPILER_SHARE && rate <= bestRate * RISE;
        calmSlices = calm ? calmSlices + 1 : 0;
        bestRate = Math.max(bestRate, rate);
        return calmSlices >= CALM_SLICES;
    }
}
