package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Puts the tables together as Markdown, for the terminal and for {@link BenchPage}. */
public record BenchReport(Results results, Sizes sizes) {

    private static final List<Comparison> RATIOS = Stream.concat(
                    Stream.of(
                                    Figure.DESK_TLS,
                                    Figure.DESK_LOOPBACK,
                                    Figure.NETWORK_1,
                                    Figure.NETWORK_4,
                                    Figure.NETWORK_16,
                                    Figure.NETWORK_64,
                                    Figure.NETWORK_200,
                                    Figure.LATENCY,
                                    Figure.P99,
                                    Figure.BACKLOG)
                            .map(figure -> Comparison.with(Contender.RECIPE, figure)),
                    Stream.of(
                            Comparison.withBaseline("Our fixed desk", Figure.TENANTS_LOOPBACK),
                            Comparison.withBaseline("One timer", Figure.MANY_TIMERS_P99),
                            Comparison.with(Contender.DB_SCHEDULER, Figure.OUTBOX_COMMITS),
                            Comparison.with(Contender.DB_SCHEDULER, Figure.OUTBOX_P99),
                            Comparison.with(Contender.DB_SCHEDULER, Figure.OUTBOX_BACKLOG),
                            Comparison.withBaseline("One backlog", Figure.OUTBOX_RELAY),
                            Comparison.withBaseline("One backlog", Figure.OUTBOX_RELAY_HEAP)))
            .toList();

    public boolean speedBoundsHold() {
        return new ComparisonTable(SpeedTable.ROWS, results).boundsHold();
    }

    /** The speed table with its bounds, and what explains its figures. */
    public String speedText() {
        return conditions(results)
                + "\n"
                + section("Failures", failures(results))
                + section("What a call costs", new CpuCosts(results).text())
                + section("Warm-ups that reached their time limit", unsteady(results))
                + section("Speed", new ComparisonTable(SpeedTable.ROWS, results).textWithBounds());
    }

    /** The speed table for the page. */
    String speed() {
        return conditions(results) + "\n" + section("Failures", failures(results))
                + new ComparisonTable(SpeedTable.ROWS, results).text() + "\n";
    }

    public String text() {
        return comparisons()
                + studies().entrySet().stream()
                        .map(study -> section(study.getKey().toString(), study.getValue()))
                        .collect(joining());
    }

    private String conditions(Results shown) {
        return runs(shown)
                + String.format(Locale.ROOT, """
                        %,d timers are pending, or %,d over the network and on several shards. A backlog is %,d more.
                        Figures are medians of the rounds, with the least and the greatest in brackets.
                        """, sizes.pending(), sizes.pendingWhereSlow(), sizes.backlog());
    }

    Results withoutStudies() {
        return results.only(scenario -> !scenario.isStudy());
    }

    /** The systems side by side, for the page. */
    String systems() {
        Results compared = withoutStudies();
        return conditions(compared) + "\n" + new SystemsTable(compared).comparedRows() + "\n"
                + section("Failures", failures(compared));
    }

    private String comparisons() {
        Results compared = withoutStudies();
        if (compared.outcomes().isEmpty()) {
            return "";
        }
        LoadTables loads = new LoadTables(compared);
        SystemsTable systems = new SystemsTable(compared);
        return conditions(compared) + "\n"
                + section("Failures", failures(compared))
                + section("A chat desk over the network", loads.desk())
                + section("Ratios", new ComparisonTable(RATIOS, compared).text())
                + section("All systems", systems.table())
                + section("Where a peer wins", systems.wins())
                + section("Lateness beside the machine's own", loads.wakeUps())
                + section("Many timers", loads.manyTimers())
                + section("What a call costs", new CpuCosts(compared).text())
                + section("Warm-ups that reached their time limit", unsteady(compared));
    }

    /** The text of each study that has results. */
    Map<BenchScenario, String> studies() {
        StudyTables tables = new StudyTables(results);
        Map<BenchScenario, String> studies = new EnumMap<>(BenchScenario.class);
        addStudy(studies, BenchScenario.GROWTH, tables.growth());
        addStudy(studies, BenchScenario.SCALE_OUT, tables.scaleOut());
        addStudy(studies, BenchScenario.CLUSTER, tables.cluster() + ClusterSizing.text(results));
        addStudy(studies, BenchScenario.FINDING, tables.finding());
        return studies;
    }

    private void addStudy(Map<BenchScenario, String> studies, BenchScenario study, String tables) {
        Results own = results.only(study::equals);
        if (!own.outcomes().isEmpty()) {
            String unsteady = unsteady(own).isEmpty() ? "" : "\nA warm-up reached its time limit.\n";
            studies.put(study, runs(own) + failures(own) + tables + unsteady + "\n");
        }
    }

    static String section(String heading, String body) {
        return body.isEmpty() ? "" : "#### " + heading + "\n\n" + body + "\n";
    }

    static String runs(Results results) {
        return results.outcomes().stream()
                .map(RoundResult::run)
                .distinct()
                .sorted()
                .map(run -> "Run of " + run + ".\n\n")
                .collect(joining());
    }

    static String failures(Results results) {
        return results.outcomes().stream()
                .filter(outcome -> outcome.failure() != null)
                .map(outcome -> "- %s in `%s`, round %d: %s\n"
                        .formatted(outcome.contender().title(), outcome.scenario(), outcome.round(), outcome.failure()))
                .collect(joining());
    }

    static String unsteady(Results results) {
        StringBuilder lines = new StringBuilder();
        for (Contender contender : Contender.values()) {
            String scenarios = results.outcomes().stream()
                    .filter(outcome -> outcome.contender() == contender)
                    .filter(outcome -> !outcome.readings().stream().allMatch(Reading::steady))
                    .map(outcome -> "`" + outcome.scenario() + "`")
                    .distinct()
                    .collect(joining(", "));
            if (!scenarios.isEmpty()) {
                lines.append("- %s: %s.\n".formatted(contender.title(), scenarios));
            }
        }
        return lines.toString();
    }
}
