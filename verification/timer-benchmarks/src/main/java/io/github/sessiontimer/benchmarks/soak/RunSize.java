package io.github.sessiontimer.benchmarks.soak;

/**
 * How much of everything one run gets. It lasts until it has had both its timers and its faults.
 *
 * @param rate new sessions a second, over all instances
 */
record RunSize(long timers, int faults, int rate, int instances, long seed) {

    RunSize ofOneInstance() {
        return new RunSize(timers, faults, rate / instances, 1, seed);
    }

    RunSize with(long otherTimers, int otherFaults) {
        return new RunSize(otherTimers, otherFaults, rate, instances, seed);
    }
}
