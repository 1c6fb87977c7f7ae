package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.Contender.RECIPE;
import static io.github.sessiontimer.benchmarks.harness.Contender.RELEASE;
import static io.github.sessiontimer.benchmarks.harness.Contender.SCRIPT;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import java.util.List;

/** The rows of {@code scripts/bench --speed}, and what each must reach. A run measures only what they need. */
public final class SpeedTable {

    static final List<Comparison> ROWS = List.of(
            Comparison.with(SCRIPT, Figure.DESK_NETWORK).mustReach(0.85),
            Comparison.with(SCRIPT, Figure.DESK_LOOPBACK).mustReach(0.9),
            Comparison.with(SCRIPT, Figure.DESK_NETWORK_CPU).mustReach(3),
            Comparison.with(SCRIPT, Figure.DESK_CPU).mustReach(1.9),
            Comparison.with(RECIPE, Figure.DESK_MEMORY).mustReach(1.9),
            Comparison.withBaseline("Our fixed desk", Figure.TENANTS_NETWORK).mustReach(0.85),
            Comparison.withBaseline("Our ordinary starts", Figure.BACKDATED).mustReach(0.85),
            Comparison.withBaseline("Our plain backlog", Figure.DESK_BACKLOG).mustReach(0.35),
            Comparison.withBaseline("Our plain backlog", Figure.STAGED_BACKLOG).mustReach(0.25),
            Comparison.alone(Figure.DESK_BACKLOG_COMMAND)
                    .ofBaseline(Figure.BACKLOG_COMMAND.title)
                    .mustReach(5),
            Comparison.alone(Figure.DESK_BACKLOG_COMMAND).mustReach(5),
            Comparison.alone(Figure.STAGED_BACKLOG_COMMAND).mustReach(5),
            Comparison.with(RECIPE, Figure.LOOPBACK_1).mustReach(0.55),
            Comparison.with(RECIPE, Figure.LOOPBACK_64).mustReach(1.4),
            Comparison.with(RECIPE, Figure.LOOPBACK_200).mustReach(1.6),
            Comparison.with(RELEASE, Figure.NETWORK_1).mustReach(1),
            Comparison.with(RELEASE, Figure.NETWORK_16).mustReach(1),
            Comparison.with(RELEASE, Figure.NETWORK_64).mustReach(1),
            Comparison.with(RELEASE, Figure.P50).mustReach(1),
            Comparison.with(RELEASE, Figure.P99).mustReach(1),
            Comparison.with(RELEASE, Figure.MEMORY).mustReach(1),
            Comparison.alone(Figure.ROUND_TRIPS).mustReach(2),
            Comparison.alone(Figure.ROUND_TRIPS)
                    .ofBaseline("The same for a plain timer")
                    .mustReach(2),
            Comparison.alone(Figure.ONE_SESSION_FAILURES).mustReach(0),
            Comparison.alone(Figure.ONE_SESSION_LONGEST));

    private SpeedTable() {}

    public static boolean needs(Contender contender, BenchScenario scenario) {
        return ROWS.stream().anyMatch(row -> row.needs(contender, scenario));
    }
}
