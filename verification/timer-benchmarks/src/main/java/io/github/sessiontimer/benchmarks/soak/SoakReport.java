package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.check.CheckResult;
import io.github.sessiontimer.benchmarks.soak.check.Finding;
import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import io.github.sessiontimer.benchmarks.soak.check.Tally;
import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The figures of runs, as Markdown. */
final class SoakReport {

    private SoakReport() {}

    /** Says how the runs were made, and which of them broke off. */
    static String introduction(List<SoakRun> runs, Duration tolerance) {
        RunRecord first = runs.get(0).record();
        long endedAt =
                runs.stream().mapToLong(run -> run.record().endedAt()).max().orElseThrow();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "`%s` took %d s: %d instance%s, up to %d new sessions a second, seed %d, a tolerance of %d s, %s.\n",
                first.command(),
                (endedAt - first.beganAt()) / 1000,
                first.size().instances(),
                first.size().instances() == 1 ? "" : "s",
                first.size().rate(),
                first.size().seed(),
                tolerance.toSeconds(),
                first.machine()));
        runs.stream()
                .filter(SoakRun::brokeOff)
                .forEach(run -> text.append("\nThe run \"%s\" broke off, and is not counted: %s\n"
                        .formatted(run.setup().label(), run.record().brokeOffWith())));
        return text.toString();
    }

    static String soak(List<SoakRun> runs) {
        return totals(runs) + "\n" + repeatRate(runs) + "\n" + recoveries(runs);
    }

    static String plantedBugs(List<SoakRun> runs) {
        StringBuilder table = header(2, List.of("Bug put in", "The checker must find", "Found", "In timers"));
        for (SoakRun run : runs) {
            Finding expected = Objects.requireNonNull(run.setup().bug()).expected;
            CheckResult result = run.result();
            table.append(row(List.of(
                    run.setup().label(), expected.label(), number(result.count(expected)), number(run.timers()))));
        }
        return table.toString();
    }

    static String durability(List<SoakRun> runs) {
        StringBuilder table =
                header(2, List.of("Setting", "Fault", "Faults", "Timers", "Lost", "Fired after a stop", "Repeats"));
        for (SoakRun run : runs) {
            CheckResult result = run.result();
            table.append(row(List.of(
                    run.setup().label(),
                    run.setup().faults().get(0).label(),
                    number(run.faults()),
                    number(run.timers()),
                    number(result.count(Finding.LOST)),
                    number(result.count(Finding.AFTER_STOP)),
                    number(result.count(Finding.REPEAT_AFTER_FAULT) + result.count(Finding.UNEXPLAINED_REPEAT)))));
        }
        return table.toString();
    }

    private static String totals(List<SoakRun> runs) {
        List<String> titles = new ArrayList<>(List.of(""));
        byLayout(runs).keySet().forEach(layout -> titles.add(layout.label));
        titles.add("All");
        StringBuilder table = header(1, titles)
                .append(total("Faults", runs, SoakRun::faults))
                .append(total(
                        "Faults that came two at once",
                        runs,
                        run -> 2
                                * run.recoveries().stream()
                                        .filter(SoakReport::isOfTwoFaults)
                                        .count()));
        for (Tally tally : Tally.values()) {
            table.append(total(tally.label(), runs, run -> run.result().count(tally)));
        }
        for (Finding finding : Finding.values()) {
            String label = finding.isViolation() ? "**" + finding.label() + "**" : finding.label();
            table.append(total(label, runs, run -> run.result().count(finding)));
        }
        return table.toString();
    }

    private static String repeatRate(List<SoakRun> runs) {
        double repeats = sum(runs, run -> run.result().count(Finding.REPEAT_AFTER_FAULT));
        return String.format(
                Locale.ROOT,
                "Repeats after a fault were %.3f%% of deliveries, or %.1f a fault.\n",
                100 * repeats / Math.max(1, sum(runs, run -> run.result().count(Tally.DELIVERIES))),
                repeats / Math.max(1, sum(runs, SoakRun::faults)));
    }

    private static String recoveries(List<SoakRun> runs) {
        StringBuilder table = header(
                2,
                List.of(
                        "Fault",
                        "Counted from",
                        "Times",
                        "Calls succeed after, median / worst",
                        "Delivery has caught up after, median / worst"));
        for (Fault.Kind kind : Fault.Kind.values()) {
            String origin = kind.isHeld() ? "its end" : "its start";
            Predicate<Recovery> alone = recovery -> recovery.kinds().equals(List.of(kind));
            if (kind == Fault.Kind.FAILOVER || kind == Fault.Kind.LAGGING_FAILOVER) {
                // Sentinel and Cluster each take their own time to elect.
                byLayout(runs)
                        .forEach((layout, its) ->
                                table.append(recovery(kind.label() + ", " + layout.label, origin, its, alone)));
            } else {
                table.append(recovery(kind.label(), origin, runs, alone));
            }
        }
        return table.append(recovery("Two faults at once", "the later of the two", runs, SoakReport::isOfTwoFaults))
                .toString();
    }

    private static String recovery(String label, String origin, List<SoakRun> runs, Predicate<Recovery> chosen) {
        List<Recovery> all = runs.stream()
                .flatMap(run -> run.recoveries().stream())
                .filter(chosen)
                .toList();
        if (all.isEmpty()) {
            return "";
        }
        return row(List.of(
                label,
                origin,
                number(all.size()),
                medianAndWorst(all.stream().map(Recovery::calls)),
                medianAndWorst(all.stream().map(Recovery::delivery))));
    }

    private static boolean isOfTwoFaults(Recovery recovery) {
        return recovery.kinds().size() == 2;
    }

    private static Map<RedisLayout, List<SoakRun>> byLayout(List<SoakRun> runs) {
        return runs.stream()
                .collect(Collectors.groupingBy(run -> run.setup().layout(), TreeMap::new, Collectors.toList()));
    }

    private static String medianAndWorst(Stream<Duration> times) {
        double[] seconds =
                times.mapToDouble(time -> time.toMillis() / 1e3).sorted().toArray();
        double median = (seconds[(seconds.length - 1) / 2] + seconds[seconds.length / 2]) / 2;
        return String.format(Locale.ROOT, "%.1f / %.1f s", median, seconds[seconds.length - 1]);
    }

    private static String total(String label, List<SoakRun> runs, ToLongFunction<SoakRun> figure) {
        List<String> cells = new ArrayList<>(List.of(label));
        byLayout(runs).values().forEach(ofLayout -> cells.add(number(sum(ofLayout, figure))));
        cells.add(number(sum(runs, figure)));
        return row(cells);
    }

    private static long sum(List<SoakRun> runs, ToLongFunction<SoakRun> figure) {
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
