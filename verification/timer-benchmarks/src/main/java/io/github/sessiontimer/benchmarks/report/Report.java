package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Puts the tables and charts together, for the terminal and for docs/benchmarks.md. */
public final class Report {

    private static final String BEGIN = "<!-- scripts/bench writes from here -->\n";
    private static final String END = "<!-- to here -->\n";
    private static final List<Row> CHARTED = List.of(Row.THREADS_64, Row.P99, Row.DRAIN, Row.COMMAND, Row.MEMORY);

    private final Results results;
    private final Sizes sizes;
    private final Targets targets;
    private final Peers peers;

    public Report(Results results, Sizes sizes) {
        this.results = results;
        this.sizes = sizes;
        this.targets = new Targets(results);
        this.peers = new Peers(results);
    }

    public boolean mustsHold() {
        return targets.mustsHold();
    }

    public String text() {
        return text("");
    }

    /** Replaces what stands between the markers of the directory's benchmarks.md, and returns that file. */
    public Path writeTo(Path directory) throws IOException {
        Path images = Files.createDirectories(directory.resolve("images"));
        StringBuilder links = new StringBuilder();
        for (Row row : CHARTED) {
            Chart chart = chart(row);
            if (!chart.dots().isEmpty()) {
                String name = "bench-" + row.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".svg";
                Files.writeString(images.resolve(name), chart.svg());
                links.append("\n![%s](images/%s)\n".formatted(row.title, name));
            }
        }
        Path page = directory.resolve("benchmarks.md");
        String old = Files.exists(page) ? Files.readString(page) : BEGIN + END;
        return Files.writeString(page, splice(old, text(links.toString())));
    }

    static String splice(String page, String results) {
        int begin = page.indexOf(BEGIN);
        int end = page.indexOf(END);
        if (begin < 0 || end < begin) {
            throw new IllegalArgumentException(
                    "benchmarks.md needs the lines " + BEGIN.strip() + " and " + END.strip() + ", in this order");
        }
        return page.substring(0, begin) + BEGIN + "\n" + results + page.substring(end);
    }

    private String text(String charts) {
        StudyTables studies = new StudyTables(results);
        return runs()
                + section("Failures", failures())
                + section("Targets", targets.text())
                + section("What a call costs", new CpuCosts(results).text())
                + section("All systems", peers.table() + charts)
                + section("Where a peer wins", peers.wins())
                + section("A chat desk's mix", studies.mix())
                + section("Growth", studies.growth())
                + section("Idle", studies.idle())
                + section("More instances, with 20 ms handlers", studies.scaleOut())
                + section("Redis Cluster", studies.cluster() + Sizing.text(results))
                + section("Warm-ups that reached their time limit", unsteady());
    }

    private static String section(String heading, String body) {
        return body.isEmpty() ? "" : "### " + heading + "\n\n" + body + "\n";
    }

    private String runs() {
        List<String> runs = results.outcomes().stream()
                .map(Outcome::run)
                .distinct()
                .sorted()
                .toList();
        return String.format(
                Locale.ROOT,
                """
                From %s: %s.
                %,d timers are pending, and a burst is %,d more that are due at once.
                Figures are medians of the rounds, with the least and the greatest in brackets.

                """,
                runs.size() == 1 ? "one run" : runs.size() + " runs",
                String.join("; ", runs),
                sizes.pending(),
                sizes.burst());
    }

    private String failures() {
        return results.outcomes().stream()
                .filter(outcome -> outcome.failure() != null)
                .map(outcome -> "- %s in `%s`, round %d: %s\n"
                        .formatted(outcome.contender().title(), outcome.scenario(), outcome.round(), outcome.failure()))
                .collect(joining());
    }

    private String unsteady() {
        StringBuilder lines = new StringBuilder();
        for (Contender contender : Contender.values()) {
            String scenarios = results.outcomes().stream()
                    .filter(outcome -> outcome.contender() == contender)
                    .filter(outcome -> !outcome.readings().stream().allMatch(Reading::steady))
                    .map(outcome -> "`" + outcome.scenario() + "` in round " + outcome.round())
                    .collect(joining(", "));
            if (!scenarios.isEmpty()) {
                lines.append("- %s: %s.\n".formatted(contender.title(), scenarios));
            }
        }
        return lines.toString();
    }

    private Chart chart(Row row) {
        List<Chart.Dot> dots = new ArrayList<>();
        for (Contender contender : peers.contenders()) {
            String note = row.wasCutOff(contender, results) ? " †" : "";
            row.of(contender, results)
                    .spread()
                    .filter(spread -> spread.min() > 0)
                    .ifPresent(spread ->
                            dots.add(new Chart.Dot(contender.title(), spread, note, contender == Contender.STARTER)));
        }
        return new Chart(row.title + (row.metric.higherIsBetter() ? " (more is better)" : " (less is better)"), dots);
    }
}
