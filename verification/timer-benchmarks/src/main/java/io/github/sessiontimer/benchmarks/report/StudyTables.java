package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.FindingStudy;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.List;
import java.util.Optional;

/** The tables of the scenarios that study the starter alone. */
record StudyTables(Results results) {

    String growth() {
        MarkdownTable table = new MarkdownTable(
                "Pending",
                "Calls a second",
                "Ratio",
                "p99 lateness, ms",
                "Ratio",
                "Heap, MB",
                "Bytes of Redis per timer");
        List<String> sizes = results.variants(BenchScenario.GROWTH, Contender.STARTER);
        for (String size : sizes) {
            Results.Series rate = ours(BenchScenario.GROWTH, size, Metric.CALLS_PER_SECOND);
            Results.Series lateness = ours(BenchScenario.GROWTH, size, Metric.P99_MILLIS);
            table.add(
                    size,
                    rate,
                    ratio(rate.over(ours(BenchScenario.GROWTH, sizes.get(0), Metric.CALLS_PER_SECOND))),
                    lateness,
                    ratio(lateness.over(ours(BenchScenario.GROWTH, sizes.get(0), Metric.P99_MILLIS))),
                    ours(BenchScenario.GROWTH, size, Metric.HEAP_MEGABYTES),
                    ours(BenchScenario.GROWTH, size, Metric.BYTES_PER_TIMER));
        }
        return table.toString();
    }

    String scaleOut() {
        MarkdownTable table = new MarkdownTable("Instances", "Timeouts drained a second", "Ratio");
        Results.Series one = ours(BenchScenario.SCALE_OUT, "1", Metric.DRAINED_PER_SECOND);
        for (String instances : results.variants(BenchScenario.SCALE_OUT, Contender.STARTER)) {
            Results.Series rate = ours(BenchScenario.SCALE_OUT, instances, Metric.DRAINED_PER_SECOND);
            table.add(instances, rate, instances.equals("1") ? "" : ratio(rate.over(one)));
        }
        return table.toString();
    }

    String cluster() {
        MarkdownTable table =
                new MarkdownTable("", "Share of the timers, %", "Calls a second", "Redis CPU per call, µs");
        for (String primary : results.variants(BenchScenario.CLUSTER, Contender.STARTER)) {
            table.add(
                    primary,
                    ours(BenchScenario.CLUSTER, primary, Metric.PERCENT),
                    ours(BenchScenario.CLUSTER, primary, Metric.CALLS_PER_SECOND),
                    ours(BenchScenario.CLUSTER, primary, Metric.REDIS_MICROS_PER_CALL));
        }
        return table.toString();
    }

    String finding() {
        MarkdownTable pages = new MarkdownTable("", "Among 100,000, ms", "Among a million, ms", "Ratio");
        for (String page : List.of(FindingStudy.PAGE, FindingStudy.GROUP_PAGE, FindingStudy.STAGE_PAGE)) {
            Results.Series few = ours(BenchScenario.FINDING, page, Metric.P50_MILLIS);
            Results.Series many = ours(BenchScenario.FINDING, page + FindingStudy.AMONG_MORE, Metric.P50_MILLIS);
            pages.add(page, few, many, ratio(many.over(few)));
        }

        MarkdownTable holds = new MarkdownTable("", "Stopping a group of 100,000", "Claiming as many", "Ratio");
        Results.Series stopping = ours(BenchScenario.FINDING, FindingStudy.STOPPING, Metric.LONGEST_COMMAND_MILLIS);
        Results.Series claiming = ours(BenchScenario.FINDING, FindingStudy.CLAIMING, Metric.LONGEST_COMMAND_MILLIS);
        holds.add("The longest script, ms", stopping, claiming, ratio(stopping.over(claiming)));

        MarkdownTable costs = new MarkdownTable("", "Bytes of Redis per timer", "Redis CPU per start, µs");
        for (String kind : List.of(
                FindingStudy.PLAIN,
                FindingStudy.GROUPED,
                FindingStudy.FROM_START,
                FindingStudy.REMEMBERED,
                FindingStudy.FULL_HISTORY)) {
            costs.add(
                    kind,
                    ours(BenchScenario.FINDING, kind, Metric.BYTES_PER_TIMER),
                    ours(BenchScenario.FINDING, kind, Metric.REDIS_MICROS_PER_CALL));
        }
        return pages + "\n" + holds + "\n" + costs;
    }

    private Results.Series ours(BenchScenario scenario, String variant, Metric metric) {
        return results.series(scenario, Contender.STARTER, variant, metric);
    }

    private static String ratio(Optional<Spread> ratio) {
        return ratio.map(Spread::toString).orElse("");
    }
}
