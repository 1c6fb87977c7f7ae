package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Studies;
import java.util.List;
import java.util.Optional;

/** A cluster for 100 million timers and a million calls a second, on paper, from what a call and a timer cost. */
record ClusterSizing(double microsPerCall, double bytesPerTimer) {

    private static final double TIMERS = 100e6;
    private static final double CALLS_PER_SECOND = 1e6;
    private static final double BUSY_SHARE = 0.5;
    private static final double BYTES_PER_PRIMARY = 8e9;

    double cores() {
        return CALLS_PER_SECOND * microsPerCall / 1e6;
    }

    double gigabytes() {
        return TIMERS * bytesPerTimer / 1e9;
    }

    /** A cluster has at least three. */
    int primaries() {
        double needed = Math.max(cores() / BUSY_SHARE, TIMERS * bytesPerTimer / BYTES_PER_PRIMARY);
        return (int) Math.max(3, Math.ceil(needed));
    }

    static String text(Results results) {
        MarkdownTable table = new MarkdownTable("At the cost per call of", "Cores of Redis", "Data, GB", "Primaries");
        Optional<Double> bytes = Figure.MEMORY.of(Contender.STARTER, results).median();
        for (String load : List.of(Studies.BLOCKING, Studies.ASYNC)) {
            dearestPrimary(results, load)
                    .flatMap(micros -> bytes.map(each -> new ClusterSizing(micros, each)))
                    .ifPresent(sizing -> table.add(
                            load,
                            Numbers.format(sizing.cores()),
                            Numbers.format(sizing.gigabytes()),
                            sizing.primaries()));
        }
        return table.toString().isEmpty() ? "" : """

                On paper, for 100 million plain timers and a million calls a second, with each primary at most half busy
                and holding at most 8 GB. It takes the dearest primary's cost, and leaves out replicas and deliveries.

                """ + table;
    }

    private static Optional<Double> dearestPrimary(Results results, String load) {
        return results.variants(BenchScenario.CLUSTER, Contender.STARTER).stream()
                .filter(primary -> primary.startsWith(load))
                .map(primary ->
                        results.series(BenchScenario.CLUSTER, Contender.STARTER, primary, Metric.REDIS_MICROS_PER_CALL))
                .flatMap(micros -> micros.median().stream())
                .max(Double::compare);
    }
}
