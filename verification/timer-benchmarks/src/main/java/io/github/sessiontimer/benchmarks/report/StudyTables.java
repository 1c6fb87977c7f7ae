package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Scenario;
import java.util.List;
import java.util.Optional;

/** The tables of the scenarios that study the starter alone, each figure beside its goal. */
record StudyTables(Results results) {

    String mix() {
        Table table = new Table("", "Chat desk", "Ratio to a plain timer");
        addMix(table, "Messages a second, 64 threads", Row.THREADS_64);
        addMix(table, "Bytes of Redis per chat", Row.MEMORY);
        Results.Series stopped = ours(Scenario.MIX, "", Metric.PERCENT);
        stopped.median().ifPresent(median -> table.add("Timers stopped before their deadline, %", stopped, ""));
        return table.toString();
    }

    private void addMix(Table table, String title, Row plain) {
        Results.Series mix = ours(Scenario.MIX, "", plain.metric);
        mix.median().ifPresent(median -> {
            Optional<Double> base = plain.of(Contender.STARTER, results).median();
            table.add(
                    title, mix, base.map(each -> Numbers.format(median / each)).orElse(""));
        });
    }

    String growth() {
        Table table = new Table(
                "Pending",
                "Calls a second",
                "Ratio (goal: 0.6 or more)",
                "p99 lateness, ms",
                "Ratio (goal: 2 or less)",
                "Heap, MB (goal: flat)",
                "Bytes of Redis per timer");
        List<String> sizes = results.variants(Scenario.GROWTH);
        for (String size : sizes) {
            Results.Series rate = ours(Scenario.GROWTH, size, Metric.CALLS_PER_SECOND);
            Results.Series lateness = ours(Scenario.GROWTH, size, Metric.P99_MILLIS);
            table.add(
                    size,
                    rate,
                    atLeast(0.6, rate.over(ours(Scenario.GROWTH, sizes.get(0), Metric.CALLS_PER_SECOND))),
                    lateness,
                    atMost(2, lateness.over(ours(Scenario.GROWTH, sizes.get(0), Metric.P99_MILLIS))),
                    ours(Scenario.GROWTH, size, Metric.HEAP_MEGABYTES),
                    ours(Scenario.GROWTH, size, Metric.BYTES_PER_TIMER));
        }
        return table.toString();
    }

    String idle() {
        Optional<Spread> calls =
                ours(Scenario.IDLE, "", Metric.CALLS_PER_SECOND).spread();
        return calls.isEmpty()
                ? ""
                : "Calls to Redis a second, from one instance with one timer and one shard: %s. The goal is 2 or fewer.\n"
                        .formatted(atMost(2, calls));
    }

    String scaleOut() {
        Table table = new Table("Instances", "Timeouts drained a second", "Ratio (goal: 3.5 or more)");
        Results.Series one = ours(Scenario.SCALE_OUT, "1", Metric.DRAINED_PER_SECOND);
        for (String instances : results.variants(Scenario.SCALE_OUT)) {
            Results.Series rate = ours(Scenario.SCALE_OUT, instances, Metric.DRAINED_PER_SECOND);
            table.add(instances, rate, instances.equals("1") ? "" : atLeast(3.5, rate.over(one)));
        }
        return table.toString();
    }

    String cluster() {
        Table table = new Table("", "Share of the timers, %", "Calls a second", "Redis CPU per call, µs");
        for (String primary : results.variants(Scenario.CLUSTER)) {
            table.add(
                    primary,
                    ours(Scenario.CLUSTER, primary, Metric.PERCENT),
                    ours(Scenario.CLUSTER, primary, Metric.CALLS_PER_SECOND),
                    ours(Scenario.CLUSTER, primary, Metric.REDIS_MICROS_PER_CALL));
        }
        return table.toString();
    }

    private Results.Series ours(Scenario scenario, String variant, Metric metric) {
        return results.series(scenario, Contender.STARTER, variant, metric);
    }

    private static String atLeast(double goal, Optional<Spread> figure) {
        return figure.map(each -> judged(each, each.median() >= goal)).orElse("");
    }

    private static String atMost(double goal, Optional<Spread> figure) {
        return figure.map(each -> judged(each, each.median() <= goal)).orElse("");
    }

    private static String judged(Spread figure, boolean met) {
        return figure + (met ? "" : ", **missed**");
    }
}
