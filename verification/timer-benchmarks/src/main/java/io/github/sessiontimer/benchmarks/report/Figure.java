package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;

/** A figure on which the systems are compared. */
enum Figure {
    DESK_NETWORK("Desk messages a second, network, 16 threads", BenchScenario.DESK_NETWORK, Metric.CALLS_PER_SECOND),
    DESK_TLS("Desk messages a second, network with TLS, 16 threads", BenchScenario.DESK_TLS, Metric.CALLS_PER_SECOND),
    DESK_LOOPBACK("Desk messages a second, loopback, 64 threads", BenchScenario.DESK_LOOPBACK, Metric.CALLS_PER_SECOND),
    TENANTS_NETWORK(
            "Messages a second of a desk with 1,000 tenants, network, 16 threads",
            BenchScenario.TENANTS_NETWORK,
            Metric.CALLS_PER_SECOND),
    TENANTS_LOOPBACK(
            "Messages a second of a desk with 1,000 tenants, loopback, 64 threads",
            BenchScenario.TENANTS_LOOPBACK,
            Metric.CALLS_PER_SECOND),
    BACKDATED(
            "Stops and backdated starts of an SLA a second, loopback, 64 threads",
            BenchScenario.BACKDATED,
            Metric.CALLS_PER_SECOND),
    ROUND_TRIPS(
            "Round trips of a pause, resume or reschedule, with stages and business hours",
            BenchScenario.ROUND_TRIPS,
            Metric.ROUND_TRIPS),
    ONE_SESSION_FAILURES(
            "64 threads on one session: calls without an answer", BenchScenario.ONE_SESSION, Metric.FAILED_CALLS),
    ONE_SESSION_LONGEST("64 threads on one session: longest call, ms", BenchScenario.ONE_SESSION, Metric.MAX_MILLIS),
    DESK_NETWORK_CPU(
            "Redis's CPU for a desk message, network, µs", BenchScenario.DESK_NETWORK, Metric.REDIS_MICROS_PER_CALL),
    DESK_CPU("Redis's CPU for a desk message, loopback, µs", BenchScenario.DESK_LOOPBACK, Metric.REDIS_MICROS_PER_CALL),
    NETWORK_1("Calls a second, network, 1 thread", BenchScenario.NETWORK_1, Metric.CALLS_PER_SECOND),
    NETWORK_4("Calls a second, network, 4 threads", BenchScenario.NETWORK_4, Metric.CALLS_PER_SECOND),
    NETWORK_16("Calls a second, network, 16 threads", BenchScenario.NETWORK_16, Metric.CALLS_PER_SECOND),
    NETWORK_64("Calls a second, network, 64 threads", BenchScenario.NETWORK_64, Metric.CALLS_PER_SECOND),
    NETWORK_200("Calls a second, network, 200 threads", BenchScenario.NETWORK_200, Metric.CALLS_PER_SECOND),
    LATENCY("Median call at 1,000 a second, network, ms", BenchScenario.NETWORK_LATENCY, Metric.P50_MILLIS),
    LOOPBACK_1("Calls a second, loopback, 1 thread", BenchScenario.LOOPBACK_1, Metric.CALLS_PER_SECOND),
    LOOPBACK_64("Calls a second, loopback, 64 threads", BenchScenario.LOOPBACK_64, Metric.CALLS_PER_SECOND),
    LOOPBACK_200("Calls a second, loopback, 200 threads", BenchScenario.LOOPBACK_200, Metric.CALLS_PER_SECOND),
    P50("Median lateness at 1,000 a second, ms", BenchScenario.LATENESS, Metric.P50_MILLIS),
    P99("p99 lateness at 1,000 a second, ms", BenchScenario.LATENESS, Metric.P99_MILLIS),
    BACKLOG("Plain backlog: timeouts a second", BenchScenario.BACKLOG, Metric.DRAINED_PER_SECOND),
    BACKLOG_COMMAND("Plain backlog: longest command, ms", BenchScenario.BACKLOG, Metric.LONGEST_COMMAND_MILLIS),
    BACKLOG_PING("Plain backlog: longest PING, ms", BenchScenario.BACKLOG, Metric.LONGEST_PING_MILLIS),
    DESK_BACKLOG(
            "Backlog with numbers and payloads: timeouts a second",
            BenchScenario.DESK_BACKLOG,
            Metric.DRAINED_PER_SECOND),
    DESK_BACKLOG_COMMAND(
            "Backlog with numbers and payloads: longest command, ms",
            BenchScenario.DESK_BACKLOG,
            Metric.LONGEST_COMMAND_MILLIS),
    STAGED_BACKLOG(
            "Backlog with stages too: timeouts a second", BenchScenario.STAGED_BACKLOG, Metric.DRAINED_PER_SECOND),
    STAGED_BACKLOG_COMMAND(
            "Backlog with stages too: longest command, ms",
            BenchScenario.STAGED_BACKLOG,
            Metric.LONGEST_COMMAND_MILLIS),
    IDLE_SCRIPTS(
            "80 idle timers: scripts a second for each shard", BenchScenario.IDLE, Metric.SCRIPTS_PER_SHARD_SECOND),
    MANY_TIMERS_P99("200 timers on 16 shards: p99 lateness, ms", BenchScenario.MANY_TIMERS, Metric.P99_MILLIS),
    OUTBOX_COMMITS("Outbox: transactions a second, 16 threads", BenchScenario.OUTBOX_COMMITS, Metric.CALLS_PER_SECOND),
    OUTBOX_P99("Outbox: p99 lateness at 500 a second, ms", BenchScenario.OUTBOX_LATENESS, Metric.P99_MILLIS),
    OUTBOX_BACKLOG("Outbox: backlog, timeouts a second", BenchScenario.OUTBOX_BACKLOG, Metric.DRAINED_PER_SECOND),
    OUTBOX_RELAY(
            "Outbox: ten backlogs of rows, relayed a second", BenchScenario.OUTBOX_RELAY, Metric.DRAINED_PER_SECOND),
    OUTBOX_RELAY_HEAP("Outbox: ten backlogs of rows, live heap, MB", BenchScenario.OUTBOX_RELAY, Metric.HEAP_MEGABYTES),
    MEMORY("Bytes of Redis for a plain timer", BenchScenario.MEMORY, Metric.BYTES_PER_TIMER),
    DESK_MEMORY("Bytes of Redis for a desk's chat", BenchScenario.DESK_MEMORY, Metric.BYTES_PER_TIMER);

    final String title;
    final BenchScenario scenario;
    final Metric metric;

    Figure(String title, BenchScenario scenario, Metric metric) {
        this.title = title;
        this.scenario = scenario;
        this.metric = metric;
    }

    Results.Series of(Contender contender, Results results) {
        return results.series(scenario, contender, metric);
    }

    /** Whether the time limit came while timers were still out. */
    boolean wasCutOff(Contender contender, Results results) {
        return results.series(scenario, contender, Metric.UNDELIVERED)
                .spread()
                .filter(undelivered -> undelivered.max() > 0)
                .isPresent();
    }
}
