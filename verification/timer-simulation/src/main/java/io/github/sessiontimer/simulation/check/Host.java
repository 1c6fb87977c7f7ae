package io.github.sessiontimer.simulation.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One instance from its start to its end: what it listens to, and the handlers that it runs. */
public final class Host {

    private final int workers;

    /** For each timer, its stages. */
    private final List<Set<Integer>> stages;

    final List<Attempt> running = new ArrayList<>();

    /** For each timer, when the instance last had a reason to leave it waiting. */
    private final long[] busyAt;

    /** When its shutdown interrupts the handlers. */
    long graceEnd = Long.MAX_VALUE;

    public Host(int workers, List<Set<Integer>> stages) {
        this.workers = workers;
        this.stages = stages;
        this.busyAt = new long[stages.size()];
    }

    public void shutsDown(long endOfGrace) {
        graceEnd = endOfGrace;
    }

    boolean listensTo(TimerRules timer, int stage) {
        return stages.get(timer.index()).contains(stage);
    }

    int workers() {
        return workers;
    }

    /** By default, a timer leaves an eighth of the workers, and at least one, to the others. */
    int workersFor(TimerRules timer) {
        if (timer.concurrency() > 0) {
            return Math.min(workers, timer.concurrency());
        }
        for (int other = 0; other < stages.size(); other++) {
            if (other != timer.index() && !stages.get(other).isEmpty() && workers > 1) {
                return workers - Math.max(1, workers / 8);
            }
        }
        return workers;
    }

    int runningOf(TimerRules timer) {
        int count = 0;
        for (Attempt attempt : running) {
            count += attempt.timer.index() == timer.index() ? 1 : 0;
        }
        return count;
    }

    private boolean isBusyFor(TimerRules timer) {
        for (Attempt attempt : running) {
            if (attempt.timer.priority() > timer.priority()) {
                return true;
            }
        }
        // The last free worker may be kept for another group.
        return running.size() >= Math.max(1, workers - 1) || runningOf(timer) >= Math.max(1, workersFor(timer) - 1);
    }

    long busyAt(TimerRules timer, long now) {
        return isBusyFor(timer) ? now : busyAt[timer.index()];
    }

    void end(Attempt attempt, List<TimerRules> timers, long now) {
        for (TimerRules timer : timers) {
            busyAt[timer.index()] = busyAt(timer, now);
        }
        running.remove(attempt);
    }
}
