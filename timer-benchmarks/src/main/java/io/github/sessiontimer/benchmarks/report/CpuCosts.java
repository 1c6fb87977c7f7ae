package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.Optional;

/** What a call or a timeout costs Redis and the application, which shows which of the two sets each rate. */
final class CpuCosts {

    private final Results results;
    private final Table table =
            new Table("CPU time, µs", "Session Timer: Redis", "Session Timer: JVM", "Peer: Redis", "Peer: JVM");
    private boolean empty = true;

    private CpuCosts(Results results) {
        this.results = results;
    }

    static String text(Results results) {
        CpuCosts costs = new CpuCosts(results);
        costs.add("A call, 1 thread", Row.THREADS_1, Contender.RECIPE_100MS);
        costs.add("A call, 64 threads", Row.THREADS_64, Contender.RECIPE_100MS);
        costs.add("A call, 200 threads", Row.THREADS_200, Contender.RECIPE_100MS);
        costs.add("A call, async(), beside the raw pipeline", Row.ASYNC, Contender.CEILING);
        costs.add("A timeout of the burst", Row.DRAIN, Contender.RECIPE_100MS);
        return costs.empty ? "" : costs.table.toString();
    }

    private void add(String title, Row row, Contender peer) {
        if (median(row, Contender.STARTER, Metric.REDIS_MICROS_PER_CALL).isPresent()) {
            empty = false;
            table.add(
                    title,
                    cell(row, Contender.STARTER, Metric.REDIS_MICROS_PER_CALL),
                    cell(row, Contender.STARTER, Metric.CLIENT_MICROS_PER_CALL),
                    cell(row, peer, Metric.REDIS_MICROS_PER_CALL),
                    cell(row, peer, Metric.CLIENT_MICROS_PER_CALL));
        }
    }

    private String cell(Row row, Contender contender, Metric metric) {
        return median(row, contender, metric).map(Numbers::format).orElse("");
    }

    private Optional<Double> median(Row row, Contender contender, Metric metric) {
        return results.series(row.scenario, contender, metric).median();
    }
}
