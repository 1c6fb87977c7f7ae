package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table whose rows may have a bound. The terminal shows the bounds, and the page only the figures. */
final class JudgedTable {

    /** What the median of a row's rounds must reach, to the three digits that are printed. */
    record Bound(double limit, boolean isLeast) {

        static Bound atLeast(double limit) {
            return new Bound(limit, true);
        }

        static Bound atMost(double limit) {
            return new Bound(limit, false);
        }

        boolean isMetBy(double figure) {
            return (isLeast ? figure >= limit : figure <= limit)
                    || Numbers.format(figure).equals(Numbers.format(limit));
        }

        @Override
        public String toString() {
            return (isLeast ? ">= " : "<= ") + Numbers.format(limit);
        }
    }

    private final MarkdownTable figures;
    private final MarkdownTable judged;
    private boolean boundsHold = true;

    JudgedTable(String... headings) {
        figures = new MarkdownTable((Object[]) headings);
        judged = new MarkdownTable(Stream.concat(Stream.of(headings), Stream.of("Must", "", "Scenario"))
                .toArray());
    }

    /** Adds the cells, and the outcome as the last. A row without an outcome was not measured, and is left out. */
    void add(BenchScenario scenario, Optional<Spread> outcome, @Nullable Bound bound, Object... cells) {
        if (outcome.isEmpty()) {
            return;
        }
        List<Object> row = new ArrayList<>(List.of(cells));
        row.add(outcome.get());
        figures.add(row.toArray());
        boolean met = bound == null || bound.isMetBy(outcome.get().median());
        boundsHold &= met;
        row.addAll(bound == null ? List.of("", "") : List.of(bound, met ? "met" : "**missed**"));
        row.add(scenario);
        judged.add(row.toArray());
    }

    boolean boundsHold() {
        return boundsHold;
    }

    static String text(List<JudgedTable> tables, boolean withBounds) {
        return tables.stream()
                .map(table -> (withBounds ? table.judged : table.figures).toString())
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining("\n"));
    }
}
