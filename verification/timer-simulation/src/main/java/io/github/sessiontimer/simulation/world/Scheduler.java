package io.github.sessiontimer.simulation.world;

import java.util.PriorityQueue;

/** Virtual time: it runs one task after the other, by their times and then in the order in which they were added. */
public final class Scheduler {

    private record Task(long time, long order, Runnable work) implements Comparable<Task> {

        @Override
        public int compareTo(Task other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(order, other.order);
        }
    }

    private final PriorityQueue<Task> tasks = new PriorityQueue<>();
    private long now;
    private long added;

    public long now() {
        return now;
    }

    public void after(long delay, Runnable work) {
        tasks.add(new Task(now + Math.max(0, delay), added++, work));
    }

    /** Returns false, with the clock at that time, if there is no task until then. */
    boolean runNext(long until) {
        if (tasks.isEmpty() || tasks.peek().time > until) {
            now = until;
            return false;
        }
        Task next = tasks.remove();
        now = next.time;
        next.work.run();
        return true;
    }
}
