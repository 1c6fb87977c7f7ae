package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Verdict;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The figures of runs, as Markdown. */
final class Report {

    private Report() {}

    static String soak(List<Run> runs) {
        return totals(runs) + "\n" + repeatRate(runs) + "\n" + recoveries(runs);
    }

    static String sabotage(List<Run> runs) {
        StringBuilder table = header(2, List.of("Bug put in", "The checker must find", "Found", "In timers"));
        for (Run run : runs) {
            Finding expected = Objects.requireNonNull(run.scenario().sabotage()).expected;
            Verdict verdict = run.verdict();
            table.append(row(List.of(
                    run.scenario().label(),
                    expected.label(),
                    number(verdict.count(expected)),
                    number(verdict.timers()))));
        }
        return table.toString();
    }

    static String durability(List<Run> runs) {
        StringBuilder table =
                header(2, List.of("Setting", "Fault", "Faults", "Timers", "Lost", "Fired after a stop", "Repeats"));
        for (Run run : runs) {
            Verdict verdict = run.verdict();
            table.append(row(List.of(
                    run.scenario().label(),
                    run.scenario().faults().get(0).label(),
                    number(run.faults()),
                    number(verdict.timers()),
                    number(verdict.count(Finding.LOST)),
                    number(verdict.count(Finding.AFTER_STOP)),
                    number(verdict.count(Finding.REPEAT_AFTER_FAULT) + verdict.count(Finding.UNEXPLAINED_REPEAT)))));
        }
        return table.toString();
    }

    private static String totals(List<Run> runs) {
        List<String> titles = new ArrayList<>(List.of(""));
        runs.forEach(run -> titles.add(run.scenario().label()));
        titles.add("All");
        StringBuilder table = header(1, titles)
                .append(total("Faults", runs, Run::faults))
                .append(total("Timers started", runs, run -> run.verdict().timers()))
                .append(total("Answered `STOPPED`", runs, run -> run.verdict().stopped()))
                .append(total("Deliveries", runs, run -> run.verdict().deliveries()))
                .append(total("Calls", runs, run -> run.verdict().calls()))
                .append(total(
                        "Calls that failed without effect",
                        runs,
                        run -> run.verdict().refused()))
                .append(total("Calls in doubt", runs, run -> run.verdict().inDoubt()));
        for (Finding finding : Finding.values()) {
            String label = finding.isViolation() ? "**" + finding.label() + "**" : finding.label();
            table.append(total(label, runs, run -> run.verdict().count(finding)));
        }
        return table.toString();
    }

    private static String repeatRate(List<Run> runs) {
        double repeats = sum(runs, run -> run.verdict().count(Finding.REPEAT_AFTER_FAULT));
        return String.format(
                Locale.ROOT,
                "Repeats after a fault were %.3f%% of deliveries, or %.1f a fault.\n",
                100 * repeats / Math.max(1, sum(runs, run -> run.verdict().deliveries())),
                repeats / Math.max(1, sum(runs, Run::faults)));
    }

    private static String recoveries(List<Run> runs) {
        StringBuilder table = header(
                2,
                List.of(
                        "Fault",
                        "Counted from",
                        "Times",
                        "Calls succeed after, median / worst",
                        "Delivery has caught up after, median / worst",
                        "Repeats"));
        for (Fault.Kind kind : Fault.Kind.values()) {
            if (kind == Fault.Kind.FAILOVER || kind == Fault.Kind.LAGGING_FAILOVER) {
                // Sentinel and Cluster each take their own time to elect.
                runs.forEach(run -> table.append(
                        recovery(kind.label() + ", " + run.scenario().label(), kind, List.of(run))));
            } else {
                table.append(recovery(kind.label(), kind, runs));
            }
        }
        return table.toString();
    }

    private static String recovery(String label, Fault.Kind kind, List<Run> runs) {
        List<Recovery> all = runs.stream()
                .flatMap(run -> run.recoveries().stream())
                .filter(recovery -> recovery.kind() == kind)
                .toList();
        if (all.isEmpty()) {
            return "";
        }
        return row(List.of(
                label,
                kind.isHeld() ? "its end" : "its start",
                number(all.size()),
                medianAndWorst(all.stream().map(Recovery::calls)),
                medianAndWorst(all.stream().map(Recovery::delivery)),
                number(sum(runs, run -> run.verdict().repeatsAfter(kind)))));
    }

    private static String medianAndWorst(Stream<Duration> times) {
        double[] seconds =
                times.mapToDouble(time -> time.toMillis() / 1e3).sorted().toArray();
        double median = (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
        return String.format(Locale.ROOT, "%.1f / %.1f s", median, seconds[seconds.length - 1]);
    }

    private static String total(String label, List<Run> runs, ToLongFunction<Run> figure) {
        List<String> cells = new ArrayList<>(List.of(label));
        runs.forEach(run -> cells.add(number(figure.applyAsLong(run))));
        cells.add(number(sum(runs, figure)));
        return row(cells);
    }

    private static long sum(List<Run> runs, ToLongFunction<Run> figure) {
        return runs.stream().mapToLong(figure).sum();
    }

    private static StringBuilder header(int textColumns, List<String> titles) {
        List<String> rules = new ArrayList<>(Collections.nCopies(textColumns, "---"));
        rules.addAll(Collections.nCopies(titles.size() - textColumns, "---:"));
        return new StringBuilder(row(titles)).append(row(rules));
    }

    private static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    private static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }
}
