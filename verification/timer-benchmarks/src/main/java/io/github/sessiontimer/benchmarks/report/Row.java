package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Scenario;

/** A figure on which the systems are compared. */
enum Row {
    THREADS_1("Starts and stops a second, 1 thread", Scenario.THREADS_1, Metric.CALLS_PER_SECOND),
    THREADS_64("Starts and stops a second, 64 threads", Scenario.THREADS_64, Metric.CALLS_PER_SECOND),
    THREADS_200("Starts and stops a second, 200 threads", Scenario.THREADS_200, Metric.CALLS_PER_SECOND),
    ASYNC("Starts and stops a second, async(), beside the raw pipeline", Scenario.ASYNC, Metric.CALLS_PER_SECOND),
    P50("p50 lateness at 1,000 a second, ms", Scenario.LATENESS, Metric.P50_MILLIS),
    P99("p99 lateness at 1,000 a second, ms", Scenario.LATENESS, Metric.P99_MILLIS),
    DRAIN("Burst: timeouts drained a second", Scenario.BURST, Metric.DRAINED_PER_SECOND),
    COMMAND("Burst: longest command in Redis, ms", Scenario.BURST, Metric.LONGEST_COMMAND_MILLIS),
    PING("Burst: longest PING, ms", Scenario.BURST, Metric.LONGEST_PING_MILLIS),
    MEMORY("Bytes of Redis per timer", Scenario.MEMORY, Metric.BYTES_PER_TIMER);

    final String title;
    final Scenario scenario;
    final Metric metric;

    Row(String title, Scenario scenario, Metric metric) {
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

    boolean isBetter(double figure, double than) {
        return metric.higherIsBetter() ? figure > than : figure < than;
    }
}
