package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Outcome;
import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.Scenario;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks figures up among the outcomes of one or more runs. */
public record Results(List<Outcome> outcomes) {

    /** One figure in each round that has it. */
    record Series(Map<Integer, Double> byRound) {

        Optional<Spread> spread() {
            return Spread.of(byRound.values());
        }

        Optional<Double> median() {
            return spread().map(Spread::median);
        }

        /** Divides round by round, so that each ratio is of two measurements made next to each other. */
        Optional<Spread> over(Series base) {
            List<Double> ratios = new ArrayList<>();
            byRound.forEach((round, value) -> {
                Double divisor = base.byRound.get(round);
                if (divisor != null) {
                    ratios.add(value / divisor);
                }
            });
            return Spread.of(ratios);
        }

        @Override
        public String toString() {
            return spread().map(Spread::toString).orElse("");
        }
    }

    Series series(Scenario scenario, Contender contender, Metric metric) {
        return series(scenario, contender, "", metric);
    }

    Series series(Scenario scenario, Contender contender, String variant, Metric metric) {
        Map<Integer, Double> byRound = new HashMap<>();
        of(scenario, contender).forEach(outcome -> {
            for (Reading reading : outcome.readings()) {
                Double value = reading.figures().get(metric);
                if (value != null && reading.variant().equals(variant)) {
                    byRound.put(outcome.round(), value);
                }
            }
        });
        return new Series(byRound);
    }

    List<String> variants(Scenario scenario) {
        return of(scenario, Contender.STARTER)
                .flatMap(outcome -> outcome.readings().stream())
                .map(Reading::variant)
                .distinct()
                .toList();
    }

    private Stream<Outcome> of(Scenario scenario, Contender contender) {
        return outcomes.stream().filter(outcome -> outcome.scenario() == scenario && outcome.contender() == contender);
    }
}
