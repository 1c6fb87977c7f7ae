package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.Contender.RECIPE;
import static io.github.sessiontimer.benchmarks.harness.Contender.RELEASE;
import static io.github.sessiontimer.benchmarks.harness.Contender.STARTER;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Session Timer's figures beside what they must reach and what they aim at. A row that was not measured is left out. */
final class TargetTable {

    private static final String WIDE = "100 timers on 256 shards";

    private final Results results;
    private final MarkdownTable table =
            new MarkdownTable("", "Session Timer", "Compared with", "Ratio, or the figure", "Must", "Aim", "");
    private boolean mustsHold = true;

    TargetTable(Results results) {
        this.results = results;
        addCalls();
        addLateness();
        addBacklogs();
        addManyTimers();
        addOutbox();
        ratio(Figure.MEMORY, RELEASE, 1.0, null);
        ratio(Figure.DESK_MEMORY, RELEASE, 1.0, 0.8);
    }

    boolean mustsHold() {
        return mustsHold;
    }

    String text() {
        return table.toString();
    }

    private void addCalls() {
        ratio(Figure.DESK_NETWORK, RECIPE, 2.0, 3.0);
        ratio(Figure.DESK_TLS, RECIPE, null, null);
        ratio(Figure.DESK_LOOPBACK, RECIPE, 1.15, 1.5);
        ratio(Figure.DESK_CPU, RECIPE, 1.75, 1.25);
        for (Figure figure : List.of(Figure.TENANTS_NETWORK, Figure.TENANTS_LOOPBACK)) {
            ratio(figure, "Our fixed desk", baseline(figure), 0.7, 0.9);
        }
        for (Figure figure : List.of(Figure.NETWORK_1, Figure.NETWORK_4, Figure.NETWORK_16, Figure.NETWORK_64)) {
            ratio(figure, RECIPE, 0.85, 1.0);
        }
        ratio(Figure.NETWORK_200, RECIPE, null, 1.5);
        ratio(Figure.LATENCY, RECIPE, 1.2, 1.0);
        ratio(Figure.LOOPBACK_1, RECIPE, 0.55, null);
        ratio(Figure.LOOPBACK_64, RECIPE, 1.4, 2.0);
        ratio(Figure.LOOPBACK_200, RECIPE, 1.6, 3.0);
    }

    private void addLateness() {
        ratio(Figure.P99, RECIPE, 1 / 20.0, 1 / 100.0);
        Results.Series park = results.series(BenchScenario.LATENESS, STARTER, Metric.PARK_P99_MILLIS);
        ratio(Figure.P99, "A bare timed park", park, null, null);
    }

    private void addBacklogs() {
        ratio(Figure.BACKLOG, RECIPE, 0.3, null);
        Arrays.stream(Contender.values()).filter(Contender::isLibrary).forEach(this::addLibraryBacklog);
        ratio(Figure.DESK_BACKLOG, "Our plain backlog", baseline(Figure.DESK_BACKLOG), 0.3, 0.5);
        absolute(Figure.BACKLOG_COMMAND, 5, 2);
        absolute(Figure.DESK_BACKLOG_COMMAND, 5, 2);
    }

    /** A library drains one backlog, so each of our rounds is divided by that one figure. */
    private void addLibraryBacklog(Contender library) {
        Results.Series ours = Figure.BACKLOG.of(STARTER, results);
        Figure.BACKLOG
                .of(library, results)
                .median()
                .ifPresent(theirs -> add(
                        Figure.BACKLOG.title,
                        ours,
                        library.title() + ": " + Numbers.format(theirs),
                        ours.spread().map(spread -> spread.dividedBy(theirs)),
                        new Goal(Metric.DRAINED_PER_SECOND, 10.0, null)));
    }

    private void addManyTimers() {
        absolute(Figure.IDLE_SCRIPTS, 4, 2);
        ratio(Figure.MANY_TIMERS_P99, "One timer", baseline(Figure.MANY_TIMERS_P99), 5.0, 2.0);
        addWide("delivered, %", new Goal(Metric.PERCENT, 100.0, null));
        addWide("p99 lateness, ms", new Goal(Metric.P99_MILLIS, 100.0, null));
        addWide("longest command, ms", new Goal(Metric.LONGEST_COMMAND_MILLIS, 5.0, 2.0));
    }

    private void addOutbox() {
        ratio(Figure.OUTBOX_COMMITS, Contender.DB_SCHEDULER, 0.7, 1.0);
        ratio(Figure.OUTBOX_P99, Contender.DB_SCHEDULER, 1 / 5.0, 1 / 20.0);
        ratio(Figure.OUTBOX_BACKLOG, Contender.DB_SCHEDULER, 3.0, 10.0);
        ratio(Figure.OUTBOX_RELAY, "One backlog", baseline(Figure.OUTBOX_RELAY), 0.8, 1.0);
        ratio(Figure.OUTBOX_RELAY_HEAP, "One backlog", baseline(Figure.OUTBOX_RELAY_HEAP), 1.25, null);
    }

    private void addWide(String title, Goal goal) {
        Results.Series ours = results.series(BenchScenario.TIMERS_AND_SHARDS, STARTER, WIDE, goal.metric());
        add(WIDE + ": " + title, ours, "", ours.spread(), goal);
    }

    private Results.Series baseline(Figure figure) {
        return results.series(figure.scenario, STARTER, BenchScenario.BASELINE, figure.metric);
    }

    private void ratio(Figure figure, Contender peer, @Nullable Double must, @Nullable Double aim) {
        ratio(figure, peer.title(), figure.of(peer, results), must, aim);
    }

    private void ratio(Figure figure, String name, Results.Series base, @Nullable Double must, @Nullable Double aim) {
        Results.Series ours = figure.of(STARTER, results);
        String comparedWith = base.median()
                .map(median -> name + ": " + Numbers.format(median))
                .orElse(name);
        add(figure.title, ours, comparedWith, ours.over(base), new Goal(figure.metric, must, aim));
    }

    private void absolute(Figure figure, double must, double aim) {
        Results.Series ours = figure.of(STARTER, results);
        add(figure.title, ours, "", ours.spread(), new Goal(figure.metric, must, aim));
    }

    private void add(String title, Results.Series ours, String comparedWith, Optional<Spread> judged, Goal goal) {
        ours.median()
                .ifPresent(median -> table.add(
                        title,
                        Numbers.format(median),
                        comparedWith,
                        judged.map(spread -> spread.format(Numbers::ratio)).orElse(""),
                        bound(goal.must()),
                        bound(goal.aim()),
                        judged.map(spread -> goal.verdict(spread.median())).orElse("not compared in one run")));
        mustsHold &= judged.filter(spread -> goal.isMissedBy(spread.median())).isEmpty();
    }

    private static String bound(@Nullable Double value) {
        return value == null ? "" : Numbers.ratio(value);
    }
}
