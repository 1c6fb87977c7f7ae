package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.BenchScenario.BASELINE;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.BESIDE_BACKLOG;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.BESIDE_HANGING;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.GROUP_DESK_DRAIN;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.GROUP_DESK_LOOPBACK;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.GROUP_DESK_NETWORK;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.GROUP_DRAIN;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.MANY_GROUPS;
import static io.github.sessiontimer.benchmarks.harness.BenchScenario.SHARES;
import static io.github.sessiontimer.benchmarks.harness.Contender.STARTER;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.GroupCostMeasurements;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.NeighbourMeasurements;
import io.github.sessiontimer.benchmarks.report.JudgedTable.Bound;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code scripts/bench --fairness}, and what each must reach.
 *
 * @param page benchmarks.md, whose speed table has the figures of timers without a group
 */
record FairnessTables(Results results, String page) {

    private static final Bound FIVE_HANDLER_TIMES = Bound.atMost(5);
    private static final Bound DRAIN = Bound.atLeast(0.7);
    private static final Bound MESSAGE = Bound.atLeast(0.8);
    private static final Bound COMMAND = Bound.atMost(5);

    /** Less than anything that could be kept of a group. */
    private static final Bound NOTHING_LEFT = Bound.atMost(8);

    /** The page has three digits. */
    private static final Bound SAME_BYTES = Bound.atMost(1.01);

    List<JudgedTable> tables() {
        return List.of(lateness(), costs(), limits(), withoutGroups());
    }

    private JudgedTable lateness() {
        JudgedTable table =
                new JudgedTable("p99 lateness of 100 small groups", "Alone, ms", "Beside it, ms", "Handler times more");
        addLateness(table, "Beside a backlog of a million", BESIDE_BACKLOG, STARTER, "");
        addLateness(table, "The recipe, beside 20,000", BESIDE_BACKLOG, Contender.RECIPE, "");
        addLateness(table, "BullMQ, beside 20,000", BESIDE_BACKLOG, Contender.BULLMQ, "");
        addLateness(
                table, "Beside a group whose handlers hang", BESIDE_HANGING, STARTER, NeighbourMeasurements.ONE_HANGS);
        addLateness(
                table,
                "Beside five that begin to hang together",
                BESIDE_HANGING,
                STARTER,
                NeighbourMeasurements.FIVE_HANG);
        addLateness(
                table,
                "Beside five that begin to hang one after another, with `group-concurrency: 1`",
                BenchScenario.BESIDE_HANGING_IN_TURN,
                STARTER,
                "");
        return table;
    }

    private void addLateness(
            JudgedTable table, String title, BenchScenario scenario, Contender system, String variant) {
        Results.Series alone = results.series(scenario, system, BASELINE, Metric.P99_MILLIS);
        Results.Series beside = results.series(scenario, system, variant, Metric.P99_MILLIS);
        double out = results.series(scenario, system, variant, Metric.UNDELIVERED)
                .median()
                .orElse(0.0);
        table.add(
                scenario,
                beside.combine(alone, (with, without) -> (with - without) / NeighbourMeasurements.HANDLER_MILLIS),
                system == STARTER ? FIVE_HANDLER_TIMES : null,
                title,
                alone.medianText(),
                out > 0
                        ? "over %s; %s never came".formatted(beside.medianText(), Numbers.format(out))
                        : beside.medianText());
    }

    private JudgedTable costs() {
        JudgedTable table = new JudgedTable("", "With groups", "Without", "Ratio");
        String many = GroupCostMeasurements.MANY_GROUPS;
        String one = GroupCostMeasurements.ONE_GROUP;
        Metric drained = Metric.DRAINED_PER_SECOND;
        addCost(table, "Plain backlog in 10,000 groups: timeouts a second", GROUP_DRAIN, many, drained, DRAIN);
        addCost(table, "The same in one group", GROUP_DRAIN, one, drained, DRAIN);
        addCost(table, "With numbers and payloads, in 10,000 groups", GROUP_DESK_DRAIN, many, drained, DRAIN);
        addCost(table, "With numbers and payloads, in one group", GROUP_DESK_DRAIN, one, drained, DRAIN);
        addCost(table, Figure.DESK_NETWORK.title, GROUP_DESK_NETWORK, "", Metric.CALLS_PER_SECOND, MESSAGE);
        addCost(table, Figure.DESK_LOOPBACK.title, GROUP_DESK_LOOPBACK, "", Metric.CALLS_PER_SECOND, MESSAGE);
        addCost(table, Figure.DESK_CPU.title, GROUP_DESK_LOOPBACK, "", Metric.REDIS_MICROS_PER_CALL, null);
        addCost(table, Figure.DESK_MEMORY.title, GROUP_DESK_LOOPBACK, "", Metric.BYTES_PER_TIMER, null);
        return table;
    }

    private void addCost(
            JudgedTable table,
            String title,
            BenchScenario scenario,
            String variant,
            Metric metric,
            @Nullable Bound bound) {
        Results.Series with = results.series(scenario, STARTER, variant, metric);
        Results.Series without = results.series(scenario, STARTER, BASELINE, metric);
        table.add(scenario, with.over(without), bound, title, with.medianText(), without.medianText());
    }

    private JudgedTable limits() {
        JudgedTable table = new JudgedTable("", "Session Timer");
        String draining = GroupCostMeasurements.DRAINING;
        for (String phase : List.of(GroupCostMeasurements.STARTING, GroupCostMeasurements.ASKING, draining)) {
            table.add(
                    MANY_GROUPS,
                    ours(MANY_GROUPS, phase, Metric.LONGEST_COMMAND_MILLIS),
                    COMMAND,
                    "100,000 groups: longest command while " + phase + ", ms");
        }
        table.add(
                MANY_GROUPS,
                ours(MANY_GROUPS, draining, Metric.REDIS_BYTES_LEFT),
                NOTHING_LEFT,
                "Bytes of Redis left for each group that has ended");
        table.add(
                MANY_GROUPS,
                ours(MANY_GROUPS, draining, Metric.HEAP_BYTES_LEFT),
                NOTHING_LEFT,
                "Bytes of heap left for each group that has ended");
        table.add(
                SHARES,
                ours(SHARES, "", Metric.MOST_TO_FEWEST),
                Bound.atMost(1.1),
                "Overload: the largest share of 20 equal groups, to the smallest");
        table.add(
                SHARES,
                ours(SHARES, "", Metric.PERCENT),
                Bound.atLeast(50),
                "Overload: the smallest share of any group, % of an even one");
        return table;
    }

    private Optional<Spread> ours(BenchScenario scenario, String variant, Metric metric) {
        return results.series(scenario, STARTER, variant, metric).spread();
    }

    /** Rates of two runs differ by more than a change would show, so only the bytes are judged. */
    private JudgedTable withoutGroups() {
        JudgedTable table = new JudgedTable("Timers without a group", "In this run", "In the speed table", "Ratio");
        addBesidePage(table, Figure.DESK_NETWORK, GROUP_DESK_NETWORK, null);
        addBesidePage(table, Figure.DESK_LOOPBACK, GROUP_DESK_LOOPBACK, null);
        addBesidePage(table, Figure.BACKLOG, GROUP_DRAIN, null);
        addBesidePage(table, Figure.DESK_BACKLOG, GROUP_DESK_DRAIN, null);
        addBesidePage(table, Figure.MEMORY, GROUP_DRAIN, SAME_BYTES);
        addBesidePage(table, Figure.DESK_MEMORY, GROUP_DESK_LOOPBACK, SAME_BYTES);
        return table;
    }

    private void addBesidePage(JudgedTable table, Figure figure, BenchScenario scenario, @Nullable Bound bound) {
        Results.Series now = results.series(scenario, STARTER, BASELINE, figure.metric);
        // The speed table has the plain backlog only as what another is compared with.
        String before =
                figure == Figure.BACKLOG ? "Our plain backlog: " : Pattern.quote("| " + figure.title) + " +\\| ";
        Matcher cell = Pattern.compile(before + "(\\d[\\d,.]*)").matcher(page);
        if (cell.find()) {
            double printed = Double.parseDouble(cell.group(1).replace(",", ""));
            table.add(
                    scenario,
                    now.spread().map(spread -> spread.dividedBy(printed)),
                    bound,
                    figure.title,
                    now.medianText(),
                    cell.group(1));
        }
    }
}
