package io.github.sessiontimer.benchmarks.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The rounds of one system in one scenario. Each reading is passed on as it is taken. */
record Rounds(String run, BenchScenario scenario, Contender contender, int count, Consumer<RoundResult> outcomes) {

    /** Takes each measurement once in every round. Every other round goes in reverse, so that drift favours none. */
    void take(List<Supplier<Reading>> measurements) {
        List<Supplier<Reading>> order = new ArrayList<>(measurements);
        for (int round = 1; round <= count; round++) {
            for (Supplier<Reading> measurement : order) {
                report(round, List.of(measurement.get()));
            }
            Collections.reverse(order);
        }
    }

    void report(int round, List<Reading> readings) {
        outcomes.accept(new RoundResult(run, scenario, contender, round, readings, null));
    }

    /** Turns a failure into an outcome, so that the rest of the run goes on. */
    void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            String failure = e.getMessage() == null ? e.toString() : e.getMessage();
            outcomes.accept(new RoundResult(run, scenario, contender, 1, List.of(), failure));
        }
    }
}
