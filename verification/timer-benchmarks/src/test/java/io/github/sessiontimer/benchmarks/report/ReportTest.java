package io.github.sessiontimer.benchmarks.report;

import static io.github.sessiontimer.benchmarks.harness.Contender.BULLMQ;
import static io.github.sessiontimer.benchmarks.harness.Contender.RECIPE_100MS;
import static io.github.sessiontimer.benchmarks.harness.Contender.STARTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import io.github.sessiontimer.benchmarks.harness.Reading;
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

class ReportTest {

    private final List<Outcome> outcomes = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void aRatioIsTheMedianOfTheRoundsOwnRatios() {
        measured(Row.THREADS_64, STARTER, 100, 400, 900);
        measured(Row.THREADS_64, RECIPE_100MS, 100, 100, 500);

        assertThat(text()).contains("| 400 | 100 | 1.8 (1 to 4) | 1.5 | 2 | must met |");
    }

    @Test
    void anEvenNumberOfRoundsHasTheMeanOfTheMiddleTwoAsItsMedian() {
        assertThat(Spread.of(List.of(9.0, 1.0, 2.0, 4.0))).contains(new Spread(3, 1, 9));
    }

    @ParameterizedTest
    @CsvSource({
        "THREADS_1, 84.9, must missed, false",
        "THREADS_1, 85, must met, true",
        "THREADS_1, 100, aim met, true",
        "P99, 5.01, must missed, false",
        "P99, 5, must met, true",
        "P99, 1.9, aim met, true",
        "MEMORY, 100.04, aim met, true",
        "MEMORY, 105.04, must missed, false"
    })
    void aFigureIsJudgedInItsOwnDirection(Row row, double ours, String verdict, boolean mustsHold) {
        measured(row, STARTER, ours);
        measured(row, RECIPE_100MS, 100);

        assertThat(text()).contains(verdict);
        assertThat(report().mustsHold()).isEqualTo(mustsHold);
    }

    @Test
    void aLibraryThatDrainsFasterMissesAMustAndIsNamed() {
        measured(Row.DRAIN, STARTER, 5000);
        measured(Row.DRAIN, RECIPE_100MS, 4000);
        measured(Row.DRAIN, BULLMQ, 6000);

        assertThat(text()).contains("- Burst: timeouts drained a second: BullMQ (6,000) against 5,000.");
        assertThat(report().mustsHold()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"9.6, 145, 20", "0.5, 500, 7", "0.5, 100, 3"})
    void aClusterIsSizedByWhicheverRunsOutFirst(double microsPerCall, double bytesPerTimer, int primaries) {
        assertThat(new Sizing(microsPerCall, bytesPerTimer).primaries()).isEqualTo(primaries);
    }

    @Test
    void aChartGivesEachPowerOfTenTheSameWidth() {
        Chart chart = new Chart("", List.of(new Chart.Dot("", new Spread(30, 2, 900), "", false)));

        assertThat(List.of(chart.x(1), chart.x(10), chart.x(100), chart.x(1000)))
                .containsExactly(140.0, 300.0, 460.0, 620.0);
    }

    @Test
    void redrawingReplacesOnlyWhatIsBetweenTheMarkers() throws IOException {
        Path page = directory.resolve("benchmarks.md");
        Files.writeString(page, "Above\n<!-- scripts/bench writes from here -->\nStale\n<!-- to here -->\nBelow\n");
        measured(Row.P99, STARTER, 2);

        report().writeTo(directory);

        assertThat(page)
                .content()
                .startsWith("Above\n")
                .endsWith("Below\n")
                .contains("(images/bench-p99.svg)")
                .doesNotContain("Stale");
        assertThat(directory.resolve("images/bench-p99.svg")).content().contains("Session Timer");
    }

    @Test
    void aPageWithoutMarkersIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> Report.splice("Text", "Results"));
    }

    @Test
    void aNewRunReplacesTheRoundsOfTheLastAndKeepsOtherScenarios() throws IOException {
        ResultFiles files = new ResultFiles(directory);
        measured(Row.THREADS_1, STARTER, 1, 2, 3);
        measured(Row.MEMORY, STARTER, 145);
        measured(Row.THREADS_1, STARTER, 4, 5);

        outcomes.forEach(files::save);

        assertThat(files.load()).containsExactlyElementsOf(outcomes.subList(3, 6));
    }

    private void measured(Row row, Contender contender, double... rounds) {
        for (int i = 0; i < rounds.length; i++) {
            outcomes.add(new Outcome(
                    "run", row.scenario, contender, i + 1, List.of(Reading.of(row.metric, rounds[i])), null));
        }
    }

    private Report report() {
        return new Report(new Results(outcomes), Sizes.FULL);
    }

    private String text() {
        return report().text().replaceAll(" +", " ");
    }
}
