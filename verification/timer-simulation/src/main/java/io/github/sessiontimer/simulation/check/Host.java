package io.github.sessiontimer.simulation.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One instance from its start to its end: what it listens to, and the handlers that it runs. */
public final class Host {

    private final int workers;

    /** For each timer, its stages. */
    private final List<Set<Integer>> stages;

    final List<Attempt> running = new ArrayList<>();

    /** For each timer, when no worker was last free for it, and when none was for a group that holds one. */
    private final long[] fullAt;

    private final long[] tightAt;

    /** For each timer and group, when it last held a worker. */
    private final List<Map<String, Long>> heldAt = new ArrayList<>();

    /** When its shutdown interrupts the handlers. */
    long graceEnd = Long.MAX_VALUE;

    public Host(int workers, List<Set<Integer>> stages) {
        this.workers = workers;
        this.stages = stages;
        this.fullAt = new long[stages.size()];
        this.tightAt = new long[stages.size()];
        stages.forEach(timer -> heldAt.add(new HashMap<>()));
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

    int runningOf(TimerRules timer, String group) {
        int count = 0;
        for (Attempt attempt : running) {
            count += attempt.timer.index() == timer.index() && Objects.equals(attempt.event.group(), group) ? 1 : 0;
        }
        return count;
    }

    /** Returns how many more workers the timer could have now. The last one is kept for timers that hold none. */
    private int freeFor(TimerRules timer) {
        int held = 0;
        for (Attempt attempt : running) {
            if (attempt.timer.priority() > timer.priority()) {
                return 0;
            }
            held += attempt.timer.index() == timer.index() ? 1 : 0;
        }
        return Math.min(workers - running.size() - Math.min(held, 1), workersFor(timer) - held);
    }

    private void noteLoad(TimerRules timer, long now) {
        int free = freeFor(timer);
        if (free <= 0) {
            fullAt[timer.index()] = now;
        }
        if (free <= 1 || timer.groupConcurrency() > 0) {
            tightAt[timer.index()] = now;
        }
    }

    /** Returns when the instance last had a reason to leave this group's timeouts waiting. */
    long busyAt(TimerRules timer, String group, long now) {
        noteLoad(timer, now);
        long groupHeldAt =
                runningOf(timer, group) > 0 ? now : heldAt.get(timer.index()).getOrDefault(group, 0L);
        return Math.max(fullAt[timer.index()], Math.min(tightAt[timer.index()], groupHeldAt));
    }

    /** The same for any group. */
    long tightAt(TimerRules timer, long now) {
        noteLoad(timer, now);
        return tightAt[timer.index()];
    }

    void end(Attempt attempt, List<TimerRules> timers, long now) {
        for (int i = 0; i < timers.size(); i++) {
            noteLoad(timers.get(i), now);
        }
        heldAt.get(attempt.timer.index()).put(attempt.event.group(), now);
        running.remove(attempt);
    }
}
