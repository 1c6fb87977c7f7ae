package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The target table: the starter's ratio to the 100 ms recipe or to the ceiling, beside its must and its aim. */
final class Targets {

    private static final String MISSED = "**must missed**";

    /** A ratio that must be reached, and one that is aimed at. */
    record Target(Row row, Contender base, double must, double aim) {

        String verdict(double ratio) {
            if (row.isBetter(must, ratio)) {
                return MISSED;
            }
            // The aim is judged as the ratio is printed, so that 1.0004 of the memory meets an aim of 1.
            return row.isBetter(aim, ratio) && !Numbers.ratio(ratio).equals(Numbers.ratio(aim))
                    ? "must met"
                    : "aim met";
        }
    }

    private static final List<Target> ALL = List.of(
            new Target(Row.THREADS_1, Contender.RECIPE_100MS, 0.85, 1),
            new Target(Row.THREADS_64, Contender.RECIPE_100MS, 1.5, 2),
            new Target(Row.THREADS_200, Contender.RECIPE_100MS, 2, 3),
            new Target(Row.ASYNC, Contender.CEILING, 0.6, 0.9),
            new Target(Row.P99, Contender.RECIPE_100MS, 1 / 20.0, 1 / 50.0),
            new Target(Row.DRAIN, Contender.RECIPE_100MS, 0.4, 1),
            new Target(Row.COMMAND, Contender.RECIPE_100MS, 1 / 20.0, 1 / 100.0),
            new Target(Row.MEMORY, Contender.RECIPE_100MS, 1.05, 1));

    private final Table table = new Table("", "Session Timer", "Peer", "Ratio", "Must", "Aim", "");
    private boolean mustsHold = true;

    Targets(Results results) {
        for (Target target : ALL) {
            add(target, results);
            if (target.row() == Row.DRAIN) {
                addFastestLibrary(results);
            }
        }
    }

    private void add(Target target, Results results) {
        Results.Series ours = target.row().of(Contender.STARTER, results);
        Results.Series base = target.row().of(target.base(), results);
        ours.over(base)
                .ifPresent(ratio -> add(
                        target.row().title,
                        ours,
                        base,
                        ratio.format(Numbers::ratio),
                        Numbers.ratio(target.must()),
                        Numbers.ratio(target.aim()),
                        target.verdict(ratio.median())));
    }

    /** The libraries have fewer rounds, so this row divides medians. */
    private void addFastestLibrary(Results results) {
        Results.Series ours = Row.DRAIN.of(Contender.STARTER, results);
        Arrays.stream(Contender.values())
                .filter(peer -> peer.isLibrary() && median(Row.DRAIN.of(peer, results)) > 0 && median(ours) > 0)
                .max(Comparator.comparing(peer -> median(Row.DRAIN.of(peer, results))))
                .ifPresent(fastest -> {
                    Results.Series base = Row.DRAIN.of(fastest, results);
                    double ratio = median(ours) / median(base);
                    String title = "The same, beside the fastest library: " + fastest.title();
                    add(title, ours, base, Numbers.ratio(ratio), "above 1", "", ratio > 1 ? "must met" : MISSED);
                });
    }

    private void add(
            String title,
            Results.Series ours,
            Results.Series base,
            String ratio,
            String must,
            String aim,
            String verdict) {
        table.add(title, Numbers.format(median(ours)), Numbers.format(median(base)), ratio, must, aim, verdict);
        mustsHold &= !verdict.equals(MISSED);
    }

    private static double median(Results.Series series) {
        return series.median().orElse(0.0);
    }

    boolean mustsHold() {
        return mustsHold;
    }

    String text() {
        return table.toString();
    }
}
