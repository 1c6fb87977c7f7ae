package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Writes results and charts into benchmarks.md. The speed table is one part of the page, the comparisons are another, and
 * so is each study. A part for which there are no results stays as it is.
 */
public record BenchPage(BenchReport speed, BenchReport others) {

    private static final String SPEED = "the speed table";
    private static final String COMPARISONS = "the comparisons";
    private static final String END = "<!-- to here -->\n";
    private static final List<Figure> CHARTED = List.of(
            Figure.DESK_NETWORK, Figure.LOOPBACK_64, Figure.P99, Figure.BACKLOG, Figure.BACKLOG_COMMAND, Figure.MEMORY);

    /** Returns the names of the parts that it wrote. */
    public List<String> writeTo(Path directory) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        if (!speed.results().outcomes().isEmpty()) {
            parts.put(SPEED, speed.speed());
        }
        if (!others.withoutStudies().outcomes().isEmpty()) {
            StringBuilder charts = new StringBuilder();
            for (Figure figure : CHARTED) {
                charts.append(draw(figure, directory));
            }
            parts.put(COMPARISONS, others.systems() + charts + "\n");
        }
        others.studies().forEach((study, text) -> parts.put(study.toString(), text));

        Path file = directory.resolve("benchmarks.md");
        String page = Files.readString(file);
        for (Map.Entry<String, String> part : parts.entrySet()) {
            page = splice(page, part.getKey(), part.getValue());
        }
        // These come last, as they may quote the speed table.
        for (JudgedStudy study : JudgedStudy.values()) {
            Optional<String> text = study.partOf(page, others.results());
            if (text.isPresent()) {
                page = splice(page, study.toString(), text.get());
                parts.put(study.toString(), text.get());
            }
        }
        Files.writeString(file, page);
        return List.copyOf(parts.keySet());
    }

    static String splice(String page, String part, String text) {
        String marker = "<!-- scripts/bench writes " + part + " from here -->\n";
        int begin = page.indexOf(marker);
        int end = page.indexOf(END, begin);
        if (begin < 0 || end < 0) {
            throw new IllegalArgumentException(
                    "benchmarks.md needs the lines " + marker.strip() + " and " + END.strip() + ", in this order");
        }
        return page.substring(0, begin) + marker + "\n" + text + page.substring(end);
    }

    /** Writes the figure's chart, and returns the Markdown that shows it. */
    private String draw(Figure figure, Path directory) throws IOException {
        Results results = others.results();
        List<Chart.Dot> dots = new ArrayList<>();
        for (Contender contender : Contender.values()) {
            String note = figure.wasCutOff(contender, results) ? " †" : "";
            figure.of(contender, results)
                    .spread()
                    .filter(spread -> spread.min() > 0)
                    .ifPresent(spread ->
                            dots.add(new Chart.Dot(contender.title(), spread, note, contender == Contender.STARTER)));
        }
        if (dots.isEmpty()) {
            return "";
        }
        String title = figure.title + (figure.metric.higherIsBetter() ? " (more is better)" : " (less is better)");
        String name = "bench-" + figure.name().toLowerCase(Locale.ROOT).replace('_', '-') + ".svg";
        Path images = Files.createDirectories(directory.resolve("images"));
        Files.writeString(images.resolve(name), new Chart(title, dots).svg());
        return "![%s](images/%s)\n".formatted(figure.title, name);
    }
}
