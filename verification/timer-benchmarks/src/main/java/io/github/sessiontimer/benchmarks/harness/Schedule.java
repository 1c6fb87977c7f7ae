package io.github.sessiontimer.benchmarks.harness;

/** Timers of consecutive sessions from {@code first}, due from {@code deadline} on, {@code spacing} microseconds apart. */
record Schedule(long first, long count, long deadline, long spacing) {

    long deadlineOf(long index) {
        return deadline + index * spacing;
    }

    boolean has(long session) {
        return session >= first && session < first + count;
    }

    long lastDeadline() {
        return deadlineOf(count - 1);
    }
}
