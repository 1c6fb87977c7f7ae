package io.github.sessiontimer.benchmarks.soak.history;

/** A time in which the group of the {@linkplain Session#isNoisy noisy} sessions was certainly suspended. */
public record Suspension(long from, long to) {
    /** A timeout that was due before it may have been claimed already. */
    public boolean shouldHaveHeld(HandlerRun run) {
        return from < run.dueAt() && run.beganAt() < to;
    }
}
