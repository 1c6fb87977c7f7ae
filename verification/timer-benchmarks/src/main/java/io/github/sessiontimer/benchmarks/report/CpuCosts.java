package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import java.util.stream.Stream;

/** What a call or a timeout costs Redis, the application and the proxy, which shows what sets each rate. */
record CpuCosts(Results results) {

    String text() {
        MarkdownTable table = new MarkdownTable(
                "CPU time for each, µs", "Ours: Redis", "JVM", "Proxy", "Recipe: Redis", "JVM", "Proxy");
        for (Figure figure : Figure.values()) {
            boolean isRate = figure.metric.higherIsBetter() && !figure.scenario.isOutbox();
            if (isRate && figure.of(Contender.STARTER, results).median().isPresent()) {
                Stream<String> costs =
                        Stream.of(Contender.STARTER, Contender.RECIPE).flatMap(system -> costs(figure, system));
                table.add(Stream.concat(Stream.of("`" + figure.scenario + "`"), costs)
                        .toArray());
            }
        }
        return table.toString();
    }

    private Stream<String> costs(Figure figure, Contender contender) {
        return Stream.of(Metric.REDIS_MICROS_PER_CALL, Metric.CLIENT_MICROS_PER_CALL, Metric.PROXY_MICROS_PER_CALL)
                .map(metric ->
                        results.series(figure.scenario, contender, metric).median())
                .map(median -> median.map(Numbers::format).orElse(""));
    }
}
