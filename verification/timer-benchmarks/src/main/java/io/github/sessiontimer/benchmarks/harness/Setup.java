package io.github.sessiontimer.benchmarks.harness;

import java.util.Locale;

/** How a system is configured and connected. Consecutive scenarios with the same setup share a process and a Redis. */
record Setup(Workload workload, Route route, int timers, int shards) {

    /** What the timers carry. */
    enum Workload {
        PLAIN,
        /** A sequence number and a payload on each start. */
        NUMBERED,
        /** The same on a timer with two stages, so a timeout that is handled sets the next deadline. */
        STAGED,
        /** The same with stages that count from the start, in business hours. */
        SLA,
        /** The same, with each start up to half an hour in the past. */
        BACKDATED,
        /** Each call is a chat message, which stops one timer and starts another. */
        DESK,
        /** A desk whose chats belong to 1,000 tenants, each with its own stages and business hours. */
        TENANTS,
        /** A desk whose chats have groups, beside one whose chats have none. */
        GROUPED_DESK,
        /** Plain timers whose handler takes some milliseconds. */
        SLOW
    }

    boolean isNumbered() {
        return workload == Workload.NUMBERED || workload == Workload.STAGED || isSla();
    }

    boolean isSla() {
        return workload == Workload.SLA || workload == Workload.BACKDATED;
    }

    static Setup of(Workload workload, Route route) {
        return new Setup(workload, route, 1, 1);
    }

    static Setup declaring(int timers, int shards) {
        return new Setup(Workload.PLAIN, Route.LOOPBACK, timers, shards);
    }

    /** For the names of logs and flight recordings. */
    @Override
    public String toString() {
        String size = timers == 1 && shards == 1 ? "" : "-" + timers + "x" + shards;
        return (workload + "-" + route + size).toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
