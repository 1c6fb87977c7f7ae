package io.github.sessiontimer.benchmarks.subject;

/** How many calls a load made, and how long they took. */
public record Work(long calls, double seconds) {

    static Work since(long beganNanos, long calls) {
        return new Work(calls, (System.nanoTime() - beganNanos) / 1e9);
    }

    public double perSecond() {
        return calls / seconds;
    }
}
