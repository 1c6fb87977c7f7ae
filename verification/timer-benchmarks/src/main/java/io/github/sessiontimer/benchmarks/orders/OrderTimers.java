package io.github.sessiontimer.benchmarks.orders;

import java.time.Duration;

/** A system that gives an order its timer, in the order's transaction. */
interface OrderTimers {

    /** Is called within a transaction. */
    void start(String orderId, Duration timeout);

    /** Stops delivering, so that {@link #addDue} makes a backlog. */
    void suspend();

    /** Delivers with the settings of this number. 0 has those for a steady load. */
    void deliver(int settings);

    /** Returns how many settings there are. */
    int settings();

    /** Adds timers that are due, by the quickest way. Their ids are the prefix and a number. */
    void addDue(String prefix, long count);
}
