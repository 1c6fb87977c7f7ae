package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.BenchScenario.BASELINE;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.SERVER_BACKLOG;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.SERVER_LATENESS;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.SERVER_MESSAGES;
import static io.github.sessiontimer.benchmarks.harness.Contender.STARTER;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.ServerMeasurements;
import io.github.sessiontimer.benchmarks.report.JudgedTable.Bound;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of {@code scripts/bench --server}, and what each must reach. */
record ServerTables(Results results) {

    private static final String MESSAGES = "Desk messages a second";

    List<JudgedTable> tables() {
        JudgedTable table = new JudgedTable("", "Timer server", "Compared with", "Ratio");
        addPeers(table, MESSAGES, SERVER_MESSAGES, "", "", Metric.CALLS_PER_SECOND);
        addPeers(
                table,
                "The same, where the peer only queues them",
                SERVER_MESSAGES,
                "",
                ServerMeasurements.QUEUED,
                Metric.CALLS_PER_SECOND);
        addPeers(table, "p99 lateness at 20 a second, ms", SERVER_LATENESS, "", "", Metric.P99_MILLIS);
        addPeers(
                table,
                "p99 lateness at 500 a second, ms",
                SERVER_LATENESS,
                ServerMeasurements.BUSY,
                ServerMeasurements.BUSY,
                Metric.P99_MILLIS);
        addPeers(table, "Backlog: webhooks a second", SERVER_BACKLOG, "", "", Metric.DRAINED_PER_SECOND);
        addEmptyRoute(table, MESSAGES, "", Bound.atLeast(0.6));
        addEmptyRoute(table, "The same with `appendfsync everysec`", ServerMeasurements.EVERY_SECOND, null);
        return List.of(table);
    }

    /** A peer runs after us, so each of our rounds is divided by its median. */
    private void addPeers(
            JudgedTable table,
            String title,
            BenchScenario scenario,
            String ourVariant,
            String theirVariant,
            Metric metric) {
        Results.Series ours = results.series(scenario, STARTER, ourVariant, metric);
        for (Contender peer : List.of(Contender.RESTATE, Contender.TEMPORAL)) {
            Results.Series theirs = results.series(scenario, peer, theirVariant, metric);
            table.add(
                    scenario,
                    theirs.median().flatMap(median -> ours.spread().map(spread -> spread.dividedBy(median))),
                    new Bound(1, metric.higherIsBetter()),
                    title,
                    ours.medianText(),
                    peer.title() + ": " + theirs.medianText());
        }
    }

    private void addEmptyRoute(JudgedTable table, String title, String variant, @Nullable Bound bound) {
        Results.Series messages = results.series(SERVER_MESSAGES, STARTER, variant, Metric.CALLS_PER_SECOND);
        Results.Series empty = results.series(SERVER_MESSAGES, STARTER, BASELINE, Metric.CALLS_PER_SECOND);
        table.add(
                SERVER_MESSAGES,
                messages.over(empty),
                bound,
                title,
                messages.medianText(),
                "Its empty route: " + empty.medianText());
    }
}
