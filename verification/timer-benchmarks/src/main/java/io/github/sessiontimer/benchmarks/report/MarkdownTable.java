package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A Markdown table, padded so that it also reads well in a terminal. Without rows it is empty. */
final class MarkdownTable {

    private final List<List<String>> rows = new ArrayList<>();

    MarkdownTable(Object... headings) {
        add(headings);
    }

    void add(Object... cells) {
        rows.add(Arrays.stream(cells).map(String::valueOf).toList());
    }

    @Override
    public String toString() {
        if (rows.size() == 1) {
            return "";
        }
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column ->
                        rows.stream().mapToInt(row -> row.get(column).length()).reduce(1, Math::max))
                .toArray();
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        return lines.stream().map(line -> pad(line, widths)).collect(joining());
    }

    private static String pad(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(
                        i -> cells.get(i) + " ".repeat(widths[i] - cells.get(i).length()))
                .collect(joining(" | ", "| ", " |\n"));
    }
}
