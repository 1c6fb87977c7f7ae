package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A set of scenarios that has its own option, its own part of the page, and bounds. */
public enum JudgedStudy {
    FAIRNESS,
    SERVER;

    public boolean has(BenchScenario scenario) {
        return this == FAIRNESS ? scenario.isFairness() : scenario.isServer();
    }

    /** For the terminal, with the bounds. */
    public String text(Results results, String page) {
        return BenchReport.runs(results)
                + BenchReport.section("Failures", BenchReport.failures(results))
                + BenchReport.section("Warm-ups that reached their time limit", BenchReport.unsteady(results))
                + JudgedTable.text(tables(results, page), true);
    }

    public boolean boundsHold(Results results, String page) {
        return tables(results, page).stream().allMatch(JudgedTable::boundsHold);
    }

    /** Empty if none of the results are its own. */
    Optional<String> partOf(String page, Results all) {
        Results own = all.only(this::has);
        return own.outcomes().isEmpty()
                ? Optional.empty()
                : Optional.of(BenchReport.runs(own) + BenchReport.section("Failures", BenchReport.failures(own))
                        + JudgedTable.text(tables(own, page), false) + "\n");
    }

    private List<JudgedTable> tables(Results results, String page) {
        return this == FAIRNESS ? new FairnessTables(results, page).tables() : new ServerTables(results).tables();
    }

    /** The name of its option, and of its part of the page. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
