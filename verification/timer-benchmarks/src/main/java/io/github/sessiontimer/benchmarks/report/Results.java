package io.github.sessiontimer.benchmarks.report;

import io.github.sessiontimer.benchmarks.harness.BenchScenario;
import io.github.sessiontimer.benchmarks.harness.Contender;
import io.github.sessiontimer.benchmarks.harness.Metric;
import io.github.sessiontimer.benchmarks.harness.Reading;
import io.github.sessiontimer.benchmarks.harness.RoundResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Looks figures up among the outcomes of one or more runs. */
public record Results(List<RoundResult> outcomes) {

    /** One figure in each round of a run that has it. */
    record Series(String run, Map<Integer, Double> byRound) {

        Optional<Spread> spread() {
            return Spread.of(byRound.values());
        }

        Optional<Double> median() {
            return spread().map(Spread::median);
        }

        /** Divides round by round, so that each ratio is of two measurements made next to each other. Empty across runs. */
        Optional<Spread> over(Series base) {
            return combine(base, (value, divisor) -> value / divisor);
        }

        Optional<Spread> combine(Series base, DoubleBinaryOperator operator) {
            List<Double> combined = new ArrayList<>();
            byRound.forEach((round, value) -> {
                Double other = base.byRound.get(round);
                if (other != null && run.equals(base.run)) {
                    combined.add(operator.applyAsDouble(value, other));
                }
            });
            return Spread.of(combined);
        }

        String medianText() {
            return median().map(Numbers::format).orElse("");
        }

        @Override
        public String toString() {
            return spread().map(Spread::toString).orElse("");
        }
    }

    Series series(BenchScenario scenario, Contender contender, Metric metric) {
        return series(scenario, contender, "", metric);
    }

    Series series(BenchScenario scenario, Contender contender, String variant, Metric metric) {
        Map<Integer, Double> byRound = new HashMap<>();
        of(scenario, contender).forEach(outcome -> {
            for (Reading reading : outcome.readings()) {
                Double value = reading.figures().get(metric);
                if (value != null && reading.variant().equals(variant)) {
                    byRound.put(outcome.round(), value);
                }
            }
        });
        return new Series(
                of(scenario, contender).map(RoundResult::run).findAny().orElse(""), byRound);
    }

    Results only(Predicate<BenchScenario> wanted) {
        return new Results(outcomes.stream()
                .filter(outcome -> wanted.test(outcome.scenario()))
                .toList());
    }

    List<String> variants(BenchScenario scenario, Contender contender) {
        return of(scenario, contender)
                .flatMap(outcome -> outcome.readings().stream())
                .map(Reading::variant)
                .distinct()
                .toList();
    }

    private Stream<RoundResult> of(BenchScenario scenario, Contender contender) {
        return outcomes.stream().filter(outcome -> outcome.scenario() == scenario && outcome.contender() == contender);
    }
}
