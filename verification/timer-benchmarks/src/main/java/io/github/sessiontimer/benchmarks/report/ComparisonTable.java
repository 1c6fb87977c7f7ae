package io.github.sessiontimer.benchmarks.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Comparisons as Markdown. A row that was not measured is left out. */
record ComparisonTable(List<Comparison> rows, Results results) {

    /** For the page, which has figures and no bounds. */
    String text() {
        MarkdownTable table = new MarkdownTable("", "Session Timer", "Compared with", "Ratio");
        measured().forEach(row -> table.add(cells(row).toArray()));
        return table.toString();
    }

    /** For the terminal. */
    String textWithBounds() {
        MarkdownTable table = new MarkdownTable("", "Session Timer", "Compared with", "Ratio", "Must", "", "Scenario");
        for (Comparison row : measured()) {
            List<String> cells = cells(row);
            Double bound = row.bound();
            cells.add(
                    bound == null
                            ? ""
                            : (row.figure().metric.higherIsBetter() ? ">= " : "<= ") + Numbers.format(bound));
            cells.add(bound == null ? "" : verdict(row));
            cells.add(row.figure().scenario.toString());
            table.add(cells.toArray());
        }
        return table.toString();
    }

    boolean boundsHold() {
        return rows.stream()
                .noneMatch(row -> row.outcome(results).filter(row::isMissedBy).isPresent());
    }

    private List<Comparison> measured() {
        return rows.stream()
                .filter(row -> row.own().series(row.figure(), results).median().isPresent())
                .toList();
    }

    private List<String> cells(Comparison row) {
        Results.Series ours = row.own().series(row.figure(), results);
        Comparison.Source base = row.base();
        if (base == null) {
            return new ArrayList<>(List.of(row.title(), ours.toString(), "", ""));
        }
        return new ArrayList<>(List.of(
                row.title(),
                medianOf(ours).orElseThrow(),
                medianOf(base.series(row.figure(), results))
                        .map(theirs -> base.title() + ": " + theirs)
                        .orElse(""),
                row.outcome(results).map(ratio -> ratio.format(Numbers::ratio)).orElse("")));
    }

    private static Optional<String> medianOf(Results.Series series) {
        return series.median().map(Numbers::format);
    }

    private String verdict(Comparison row) {
        return row.outcome(results)
                .map(outcome -> row.isMissedBy(outcome) ? "**missed**" : "met")
                .orElse("not compared in one run");
    }
}
