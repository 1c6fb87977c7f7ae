package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Every system's own figures side by side, and where a peer's are better than the starter's. */
record SystemsTable(Results results) {

    /** The systems that have been measured. */
    private List<Contender> contenders() {
        return Arrays.stream(Contender.values())
                .filter(contender -> results.outcomes().stream().anyMatch(each -> each.contender() == contender))
                .toList();
    }

    String table() {
        return table(1);
    }

    /** Leaves out what only one system was measured on. */
    String comparedRows() {
        return table(2);
    }

    private String table(int leastSystems) {
        List<Contender> contenders = contenders();
        if (contenders.isEmpty()) {
            return "";
        }
        MarkdownTable table = new MarkdownTable(cells("", contenders.stream().map(Contender::title)));
        for (Figure figure : Figure.values()) {
            List<String> figures =
                    contenders.stream().map(each -> cell(figure, each)).toList();
            if (figures.stream().filter(cell -> !cell.isEmpty()).count() >= leastSystems) {
                table.add(cells(figure.title, figures.stream()));
            }
        }
        return table + cutOffNote();
    }

    String wins() {
        StringBuilder wins = new StringBuilder();
        for (Figure figure : Figure.values()) {
            figure.of(Contender.STARTER, results).median().ifPresent(ours -> {
                String winners = Arrays.stream(Contender.values())
                        .flatMap(peer -> figure.of(peer, results).median().stream()
                                .filter(theirs -> beats(figure, peer, theirs, ours))
                                .map(theirs -> peer.title() + " (" + Numbers.format(theirs) + ")"))
                        .collect(joining("; "));
                if (!winners.isEmpty()) {
                    wins.append("- %s: %s against %s.\n".formatted(figure.title, winners, Numbers.format(ours)));
                }
            });
        }
        return wins.toString();
    }

    private boolean beats(Figure figure, Contender peer, double theirs, double ours) {
        boolean isLowerBound = (figure == Figure.P50 || figure == Figure.P99) && figure.wasCutOff(peer, results);
        return !isLowerBound
                && figure.metric.isBetter(theirs, ours)
                && !Numbers.format(theirs).equals(Numbers.format(ours));
    }

    private String cell(Figure figure, Contender contender) {
        return figure.of(contender, results) + (figure.wasCutOff(contender, results) ? " †" : "");
    }

    private String cutOffNote() {
        List<String> cutOff = new ArrayList<>();
        for (Contender contender : contenders()) {
            for (Figure figure : List.of(Figure.P99, Figure.BACKLOG)) {
                if (figure.wasCutOff(contender, results)) {
                    Results.Series left = results.series(figure.scenario, contender, Metric.UNDELIVERED);
                    cutOff.add(
                            "%s with %s not yet delivered in `%s`".formatted(contender.title(), left, figure.scenario));
                }
            }
        }
        return cutOff.isEmpty()
                ? ""
                : "\n† Cut off at the time limit, so lateness is a lower bound and the drain rate is that until then: "
                        + String.join("; ", cutOff) + ".\n";
    }

    private static Object[] cells(String first, Stream<String> rest) {
        return Stream.concat(Stream.of(first), rest).toArray();
    }
}
