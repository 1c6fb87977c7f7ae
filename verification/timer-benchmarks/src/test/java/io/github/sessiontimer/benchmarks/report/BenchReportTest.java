package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.Contender.BULLMQ;
import static io.github.sessiontimer.benchmarks.harness.Contender.RECIPE;
import static io.github.sessiontimer.benchmarks.harness.Contender.RELEASE;
import static io.github.sessiontimer.benchmarks.harness.Contender.STARTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchReportTest {

    private static final String PAGE = """
            Above
            <!-- scripts/bench writes the speed table from here -->
            Old speed
            <!-- to here -->
            <!-- scripts/bench writes the comparisons from here -->
            Stale
            <!-- to here -->
            <!-- scripts/bench writes growth from here -->
            Old growth
            <!-- to here -->
            <!-- scripts/bench writes fairness from here -->
            <!-- to here -->
            <!-- scripts/bench writes server from here -->
            <!-- to here -->
            Below
            """;

    private static final BenchReport NOTHING = new BenchReport(new Results(List.of()), Sizes.FULL);

    private final List<RoundResult> outcomes = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void aRatioIsTheMedianOfTheRoundsOwnRatios() {
        measured(Figure.LOOPBACK_64, STARTER, 100, 400, 900);
        measured(Figure.LOOPBACK_64, RECIPE, 100, 100, 500);

        assertThat(speedText()).contains("| 400 | Recipe: 100 | 1.8 (1 to 4) | >= 1.4 | met | loopback-64 |");
    }

    @Test
    void anEvenNumberOfRoundsHasTheMeanOfTheMiddleTwoAsItsMedian() {
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0, 4.0))).contains(new Spread(3, 1, 9));
    }

    @ParameterizedTest
    @CsvSource({
        "DESK_NETWORK, 84.9, false",
        "DESK_NETWORK, 85, true",
        "DESK_CPU, 191, false",
        "DESK_CPU, 190, true",
        "MEMORY, 100.04, true",
        "MEMORY, 101, false",
        "ROUND_TRIPS, 2, true",
        "ROUND_TRIPS, 3, false"
    })
    void aFigureIsJudgedInItsOwnDirection(Figure figure, double ours, boolean met) {
        measured(figure, STARTER, ours);
        measured(figure, Contender.SCRIPT, 100);
        measured(figure, RELEASE, 100);

        assertThat(speedText()).contains(met ? "| met |" : "| **missed** |");
        assertThat(report().speedBoundsHold()).isEqualTo(met);
    }

    @ParameterizedTest
    @CsvSource({"100, true", "99, false"})
    void aBuildIsSlowerThanTheReleaseOnlyIfItIsInEveryRound(double bestRound, boolean met) {
        measured(Figure.NETWORK_1, STARTER, 97, 98, bestRound);
        measured(Figure.NETWORK_1, RELEASE, 100, 100, 100);

        assertThat(report().speedBoundsHold()).isEqualTo(met);
    }

    @Test
    void oneCallWithoutAnAnswerInOneRoundIsAMiss() {
        measured(Figure.ONE_SESSION_FAILURES, STARTER, 0, 1, 0);

        assertThat(report().speedBoundsHold()).isFalse();
    }

    @Test
    void aLibraryThatDrainsFasterIsNamed() {
        measured(Figure.BACKLOG, STARTER, 5000);
        measured(Figure.BACKLOG, RECIPE, 4000);
        measured(Figure.BACKLOG, BULLMQ, 6000);

        assertThat(text()).contains("- Plain backlog: timeouts a second: BullMQ (6,000) against 5,000.");
    }

    @ParameterizedTest
    @CsvSource({"9.6, 145, 20", "0.5, 500, 7", "0.5, 100, 3"})
    void aClusterIsSizedByWhicheverRunsOutFirst(double microsPerCall, double bytesPerTimer, int primaries) {
        assertThat(new ClusterSizing(microsPerCall, bytesPerTimer).primaries()).isEqualTo(primaries);
    }

    @Test
    void aChartGivesEachPowerOfTenTheSameWidth() {
        Chart chart = new Chart("", List.of(new Chart.Dot("", new Spread(30, 2, 900), "", false)));

        assertThat(List.of(chart.x(1), chart.x(10), chart.x(100), chart.x(1000)))
                .containsExactly(140.0, 300.0, 460.0, 620.0);
    }

    @Test
    void measurementsOfDifferentRunsMakeNoRatio() {
        measured(Figure.LOOPBACK_1, STARTER, 1);
        outcomes.add(new RoundResult(
                "earlier", BenchScenario.LOOPBACK_1, RECIPE, 1, List.of(Reading.of(Metric.CALLS_PER_SECOND, 9)), null));

        assertThat(speedText()).contains("| 1 | Recipe: 9 | | >= 0.55 | not compared in one run |");
    }

    @Test
    void theTenantsAreComparedWithTheFixedDeskOfTheirOwnRounds() {
        measured(Figure.TENANTS_NETWORK, STARTER, 60);
        Reading fixed = Reading.of(Metric.CALLS_PER_SECOND, 100).named(BenchScenario.BASELINE);
        outcomes.add(new RoundResult("run", BenchScenario.TENANTS_NETWORK, STARTER, 1, List.of(fixed), null));

        assertThat(speedText()).contains("| 60 | Our fixed desk: 100 | 0.6 | >= 0.85 | **missed** |");
    }

    @Test
    void theDesksBacklogIsComparedWithThePlainOneOfItsOwnRounds() {
        measured(Figure.BACKLOG, STARTER, 1000);
        measured(Figure.DESK_BACKLOG, STARTER, 40);
        Reading plain = Reading.of(Metric.DRAINED_PER_SECOND, 100).named(BenchScenario.BASELINE);
        outcomes.add(new RoundResult("run", BenchScenario.DESK_BACKLOG, STARTER, 1, List.of(plain), null));

        assertThat(speedText()).contains("| 40 | Our plain backlog: 100 | 0.4 | >= 0.35 | met |");
    }

    @Test
    void redrawingReplacesOnlyThePartsThatHaveResults() throws IOException {
        Path page = Files.writeString(directory.resolve("benchmarks.md"), PAGE);
        for (Figure figure : Figure.values()) {
            measured(figure, STARTER, 2);
        }
        outcomes.add(new RoundResult("run", BenchScenario.TIMERS_AND_SHARDS, STARTER, 1, List.of(), "It failed"));

        new BenchPage(NOTHING, report()).writeTo(directory);

        assertThat(page)
                .content()
                .startsWith("Above\n")
                .endsWith("Below\n")
                .contains("(images/bench-p99.svg)", "It failed", "Old speed", "Old growth")
                .doesNotContain("Stale");
        assertThat(directory.resolve("images/bench-p99.svg")).content().contains("Session Timer");
    }

    @Test
    void thePageGetsTheSpeedTableWithoutItsBounds() throws IOException {
        Path page = Files.writeString(directory.resolve("benchmarks.md"), PAGE);
        measured(Figure.DESK_NETWORK, STARTER, 60);
        measured(Figure.DESK_NETWORK, Contender.SCRIPT, 100);

        new BenchPage(report(), NOTHING).writeTo(directory);

        assertThat(Files.readString(page).replaceAll(" +", " "))
                .contains("| 60 | One script: 100 | 0.6 |\n", "Stale", "Old growth")
                .doesNotContain("Old speed", "0.85", "missed");
    }

    @Test
    void onlyTheTerminalJudgesTheServerAndFairness() throws IOException {
        Path page = Files.writeString(directory.resolve("benchmarks.md"), PAGE);
        took(BenchScenario.SERVER_MESSAGES, STARTER, Reading.of(Metric.CALLS_PER_SECOND, 900));
        took(BenchScenario.SERVER_MESSAGES, Contender.RESTATE, Reading.of(Metric.CALLS_PER_SECOND, 300));
        took(BenchScenario.SERVER_LATENESS, STARTER, Reading.of(Metric.P99_MILLIS, 8));
        took(BenchScenario.SERVER_LATENESS, Contender.TEMPORAL, Reading.of(Metric.P99_MILLIS, 4));
        took(BenchScenario.BESIDE_HANGING_IN_TURN, STARTER, Reading.of(Metric.P99_MILLIS, 25));
        took(
                BenchScenario.BESIDE_HANGING_IN_TURN,
                STARTER,
                Reading.of(Metric.P99_MILLIS, 5).named(BenchScenario.BASELINE));

        new BenchPage(NOTHING, report()).writeTo(directory);

        assertThat(Files.readString(page).replaceAll(" +", " "))
                .contains(
                        "| 900 | Restate: 300 | 3 |\n",
                        "| 8 | Temporal: 4 | 2 |\n",
                        "with `group-concurrency: 1` | 5 | 25 | 2 |\n")
                .doesNotContain("Must", "| met", "missed", ">=", "<=");
        assertThat(JudgedStudy.SERVER.text(new Results(outcomes), PAGE).replaceAll(" +", " "))
                .contains("Restate: 300 | 3 | >= 1 | met |", "Temporal: 4 | 2 | <= 1 | **missed** |");
    }

    @Test
    void aPageWithoutMarkersIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> BenchPage.splice("Text", "growth", "Results"));
    }

    @Test
    void aNewRunReplacesTheRoundsOfTheLastAndKeepsOtherScenarios() throws IOException {
        ResultFiles files = new ResultFiles(directory);
        measured(Figure.LOOPBACK_1, STARTER, 1, 2, 3);
        measured(Figure.MEMORY, STARTER, 145);
        measured(Figure.LOOPBACK_1, STARTER, 4, 5);

        outcomes.subList(0, 4).forEach(new ResultFiles(directory)::save);
        outcomes.subList(4, 6).forEach(files::save);

        assertThat(files.load()).containsExactlyInAnyOrderElementsOf(outcomes.subList(3, 6));
    }

    private void measured(Figure figure, Contender contender, double... rounds) {
        for (int i = 0; i < rounds.length; i++) {
            outcomes.add(new RoundResult(
                    "run", figure.scenario, contender, i + 1, List.of(Reading.of(figure.metric, rounds[i])), null));
        }
    }

    private void took(BenchScenario scenario, Contender contender, Reading reading) {
        outcomes.add(new RoundResult("run", scenario, contender, 1, List.of(reading), null));
    }

    private BenchReport report() {
        return new BenchReport(new Results(outcomes), Sizes.FULL);
    }

    private String speedText() {
        return report().speedText().replaceAll(" +", " ");
    }

    private String text() {
        return report().text().replaceAll(" +", " ");
    }
}
