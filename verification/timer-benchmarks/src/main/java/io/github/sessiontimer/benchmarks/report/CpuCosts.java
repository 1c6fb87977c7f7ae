package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;

/** What a call or a timeout costs Redis and the application, which shows which of the two sets each rate. */
record CpuCosts(Results results) {

    String text() {
        Table table =
                new Table("CPU time, µs", "Session Timer: Redis", "Session Timer: JVM", "Peer: Redis", "Peer: JVM");
        add(table, "A call, 1 thread", Row.THREADS_1, Contender.RECIPE_100MS);
        add(table, "A call, 64 threads", Row.THREADS_64, Contender.RECIPE_100MS);
        add(table, "A call, 200 threads", Row.THREADS_200, Contender.RECIPE_100MS);
        add(table, "A call, async(), beside the raw pipeline", Row.ASYNC, Contender.CEILING);
        add(table, "A timeout of the burst", Row.DRAIN, Contender.RECIPE_100MS);
        return table.toString();
    }

    private void add(Table table, String title, Row row, Contender peer) {
        String ours = cell(row, Contender.STARTER, Metric.REDIS_MICROS_PER_CALL);
        if (!ours.isEmpty()) {
            table.add(
                    title,
                    ours,
                    cell(row, Contender.STARTER, Metric.CLIENT_MICROS_PER_CALL),
                    cell(row, peer, Metric.REDIS_MICROS_PER_CALL),
                    cell(row, peer, Metric.CLIENT_MICROS_PER_CALL));
        }
    }

    private String cell(Row row, Contender contender, Metric metric) {
        return results.series(row.scenario, contender, metric)
                .median()
                .map(Numbers::format)
                .orElse("");
    }
}
