package io.github.sessiontimer.benchmarks.soak;

/**
 * How much of everything one run gets. It lasts until it has had both its timers and its faults.
 *
 * @param rate new sessions a second, over all instances
 * @param steadyRate the most of them that do not come in waves
 */
record RunSize(long timers, int faults, int rate, int steadyRate, int instances, long seed) {

    RunSize ofOneInstance() {
        return new RunSize(timers, faults, rate / instances, steadyRate, 1, seed);
    }

    RunSize with(long otherTimers, int otherFaults) {
        return new RunSize(otherTimers, otherFaults, rate, steadyRate, instances, seed);
    }
}
