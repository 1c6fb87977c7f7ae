package io.github.sessiontimer.internal.store.search;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The shared state of one timer.
 *
 * @param pending timers that wait for their deadline, or for an instance to claim them
 * @param firing timers in a handler, or between two attempts
 * @param backlog those of the pending that are past their deadline
 * @param overdue how long the oldest unclaimed timeout has been due, leaving out those that only wait for their
 *     group to be resumed
 * @param suspendedOverdue how long the oldest of those has been due, or 0 if another of its shard is older
 */
public record TimerCounts(
        long pending,
        long firing,
        long dead,
        long backlog,
        Duration overdue,
        boolean suspended,
        long paused,
        Duration suspendedOverdue) {

    /** Adds up the counts of the timers that are in both maps. */
    public static Map<String, TimerCounts> sumByName(Map<String, TimerCounts> some, Map<String, TimerCounts> others) {
        Map<String, TimerCounts> sums = new HashMap<>();
        some.forEach((timer, counts) -> {
            TimerCounts other = others.get(timer);
            if (other != null) {
                sums.put(timer, counts.plus(other));
            }
        });
        return sums;
    }

    public TimerCounts plus(TimerCounts other) {
        return new TimerCounts(
                pending + other.pending,
                firing + other.firing,
                dead + other.dead,
                backlog + other.backlog,
                longer(overdue, other.overdue),
                suspended || other.suspended,
                paused + other.paused,
                longer(suspendedOverdue, other.suspendedOverdue));
    }

    private static Duration longer(Duration a, Duration b) {
        return a.compareTo(b) >= 0 ? a : b;
    }
}
