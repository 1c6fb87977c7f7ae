package io.github.sessiontimer.simulation.check;

import java.util.List;

/**
 * One timer's configuration. A span or limit of 0 is not set.
 *
 * @param index its place among the timers, which are ordered by name
 * @param hours the name of its calendar, or null
 */
public record TimerRules(
        int index,
        String name,
        List<Stage> stages,
        boolean fromStart,
        String hours,
        boolean restartOnStart,
        long maxLifetime,
        long jitter,
        long handlerTimeout,
        Retry retry,
        Overdue overdue,
        long overdueAfter,
        int maxRate,
        int concurrency,
        int groupConcurrency,
        int priority,
        boolean ordered,
        long remember,
        long keepFired) {

    /** {@code every} and {@code times} are 0 where they are not set. */
    public record Stage(String name, long after, long every, int times) {}

    public record Retry(int maxAttempts, long backoff, long maxBackoff, double jitter) {

        long waitAfter(int earlierFailures) {
            return Math.min(backoff << Math.min(earlierFailures, 20), maxBackoff);
        }
    }

    public enum Overdue {
        FIRE,
        DROP,
        POSTPONE
    }

    public boolean mayRepeatForEver() {
        return stages.stream().anyMatch(stage -> stage.every > 0 && stage.times == 0);
    }

    public String stageName(int stage) {
        return stages.get(stage).name();
    }
}
