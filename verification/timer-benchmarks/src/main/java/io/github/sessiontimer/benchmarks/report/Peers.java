package io.github.sessiontimer.benchmarks.report;

import static java.util.stream.Collectors.joining;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Every system's own figures side by side, and where a peer's are better than the starter's. */
record Peers(Results results) {

    /** The systems that deliver timeouts and have been measured. */
    List<Contender> contenders() {
        return Arrays.stream(Contender.values())
                .filter(contender -> contender != Contender.CEILING && rounds(contender) > 0)
                .toList();
    }

    String table() {
        List<Contender> contenders = contenders();
        if (contenders.isEmpty()) {
            return "";
        }
        Table table = new Table(cells("", contenders.stream().map(Contender::title)));
        for (Row row : Row.values()) {
            List<String> figures =
                    contenders.stream().map(each -> cell(row, each)).toList();
            if (row != Row.ASYNC && !String.join("", figures).isEmpty()) {
                table.add(cells(row.title, figures.stream()));
            }
        }
        table.add(cells("Rounds", contenders.stream().map(each -> Integer.toString(rounds(each)))));
        return table + cutOffNote();
    }

    String wins() {
        StringBuilder wins = new StringBuilder();
        for (Row row : Row.values()) {
            row.of(Contender.STARTER, results).median().ifPresent(ours -> {
                String winners = Arrays.stream(Contender.values())
                        .flatMap(peer -> row.of(peer, results).median().stream()
                                .filter(theirs -> beats(row, peer, theirs, ours))
                                .map(theirs -> peer.title() + " (" + Numbers.format(theirs) + ")"))
                        .collect(joining("; "));
                if (!winners.isEmpty()) {
                    wins.append("- %s: %s against %s.\n".formatted(row.title, winners, Numbers.format(ours)));
                }
            });
        }
        return wins.toString();
    }

    private boolean beats(Row row, Contender peer, double theirs, double ours) {
        boolean isLowerBound = (row == Row.P50 || row == Row.P99) && row.wasCutOff(peer, results);
        return !isLowerBound
                && row.isBetter(theirs, ours)
                && !Numbers.format(theirs).equals(Numbers.format(ours));
    }

    private String cell(Row row, Contender contender) {
        return row.of(contender, results) + (row.wasCutOff(contender, results) ? " †" : "");
    }

    private String cutOffNote() {
        List<String> cutOff = new ArrayList<>();
        for (Contender contender : contenders()) {
            for (Row row : List.of(Row.P99, Row.DRAIN)) {
                if (row.wasCutOff(contender, results)) {
                    Results.Series left = results.series(row.scenario, contender, Metric.UNDELIVERED);
                    cutOff.add("%s with %s not yet delivered in `%s`".formatted(contender.title(), left, row.scenario));
                }
            }
        }
        return cutOff.isEmpty()
                ? ""
                : "\n† Cut off at the time limit, so lateness is a lower bound and the drain rate is that until then: "
                        + String.join("; ", cutOff) + ".\n";
    }

    private int rounds(Contender contender) {
        return results.outcomes().stream()
                .filter(outcome ->
                        outcome.contender() == contender && outcome.scenario().isCompared())
                .mapToInt(Outcome::round)
                .reduce(0, Math::max);
    }

    private static Object[] cells(String first, Stream<String> rest) {
        return Stream.concat(Stream.of(first), rest).toArray();
    }
}
