package io.github.sessiontimer.benchmarks.subject;

/** How many calls a load made, and how long they took. */
public record CallCount(long calls, double seconds) {

    static CallCount since(long beganNanos, long calls) {
        return new CallCount(calls, (System.nanoTime() - beganNanos) / 1e9);
    }

    public double perSecond() {
        return calls / seconds;
    }
}
