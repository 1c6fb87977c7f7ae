package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;

/** What a call or a timeout costs Redis, the application and the proxy, which shows what sets each rate. */
record CpuCosts(Results results) {

    String text() {
        MarkdownTable table = new MarkdownTable("CPU time for each, µs", "System", "Redis", "JVM", "Proxy");
        for (BenchScenario scenario : BenchScenario.values()) {
            for (Contender system : Contender.values()) {
                String redis = cost(scenario, system, Metric.REDIS_MICROS_PER_CALL);
                if (system.alternates() && !redis.isEmpty()) {
                    table.add(
                            "`" + scenario + "`",
                            system.title(),
                            redis,
                            cost(scenario, system, Metric.CLIENT_MICROS_PER_CALL),
                            cost(scenario, system, Metric.PROXY_MICROS_PER_CALL));
                }
            }
        }
        return table.toString();
    }

    private String cost(BenchScenario scenario, Contender system, Metric metric) {
        return results.series(scenario, system, metric)
                .median()
                .map(Numbers::format)
                .orElse("");
    }
}
