package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The tables that show several figures of one scenario. */
record LoadTables(Results results) {

    String desk() {
        MarkdownTable table = new MarkdownTable(
                "16 threads", "Messages a second", "Session Timer's ratio to it", "Redis's CPU for each, µs");
        Results.Series ours = Figure.DESK_NETWORK.of(Contender.STARTER, results);
        for (Contender contender : Contender.values()) {
            Results.Series rate = Figure.DESK_NETWORK.of(contender, results);
            rate.median().ifPresent(median -> {
                Optional<Spread> ratio =
                        contender.alternates() ? ours.over(rate) : ours.spread().map(each -> each.dividedBy(median));
                table.add(
                        contender.title(),
                        rate,
                        contender == Contender.STARTER
                                ? ""
                                : ratio.map(Spread::toString).orElse(""),
                        results.series(BenchScenario.DESK_NETWORK, contender, Metric.REDIS_MICROS_PER_CALL));
            });
        }
        return table.toString();
    }

    String wakeUps() {
        MarkdownTable table = new MarkdownTable("Lateness at 1,000 a second, ms", "Median", "p99");
        addWakeUps(table, "Session Timer", Metric.P50_MILLIS, Metric.P99_MILLIS);
        addWakeUps(table, "A thread that only sleeps", Metric.PARK_P50_MILLIS, Metric.PARK_P99_MILLIS);
        return table.toString();
    }

    private void addWakeUps(MarkdownTable table, String title, Metric p50, Metric p99) {
        Results.Series median = results.series(BenchScenario.LATENESS, Contender.STARTER, p50);
        if (median.median().isPresent()) {
            table.add(title, median, results.series(BenchScenario.LATENESS, Contender.STARTER, p99));
        }
    }

    String manyTimers() {
        MarkdownTable table = new MarkdownTable(
                "", "Delivered, %", "p99 lateness, ms", "Scripts a second", "Redis, % of a core", "JVM, % of a core");
        for (Contender contender : List.of(Contender.STARTER, Contender.RELEASE)) {
            addManyTimers(table, "80 timers on 16 shards, idle", BenchScenario.IDLE, contender, "");
            for (String size : results.variants(BenchScenario.TIMERS_AND_SHARDS, contender)) {
                addManyTimers(
                        table, size + ", 100 timeouts a second", BenchScenario.TIMERS_AND_SHARDS, contender, size);
            }
        }
        return table.toString();
    }

    private void addManyTimers(
            MarkdownTable table, String title, BenchScenario scenario, Contender contender, String variant) {
        Function<Metric, Results.Series> figure = metric -> results.series(scenario, contender, variant, metric);
        if (figure.apply(Metric.SCRIPTS_PER_SECOND).median().isPresent()) {
            table.add(
                    contender.title() + ": " + title,
                    figure.apply(Metric.PERCENT),
                    figure.apply(Metric.P99_MILLIS),
                    figure.apply(Metric.SCRIPTS_PER_SECOND),
                    figure.apply(Metric.REDIS_CPU_PERCENT),
                    figure.apply(Metric.CLIENT_CPU_PERCENT));
        }
    }
}
