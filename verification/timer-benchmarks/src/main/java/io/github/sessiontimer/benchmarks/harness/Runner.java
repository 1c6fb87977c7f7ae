package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.testing.RedisServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs scenarios one system at a time. A failure becomes an outcome, and the rest of the run goes on. */
public final class Runner {

    private final Settings settings;
    private final Consumer<Outcome> outcomes;
    private final String run;

    public Runner(Settings settings, Consumer<Outcome> outcomes) {
        this.settings = settings;
        this.outcomes = outcomes;
        this.run = describeRun(settings);
    }

    /** Every other round goes in reverse, so that a machine that drifts favours nobody. */
    public void compare(List<Contender> contenders, List<Scenario> scenarios, int rounds) {
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 1; round <= rounds; round++) {
            for (Contender contender : order) {
                turn(contender, scenarios.stream().filter(contender::runs).toList(), round);
            }
            Collections.reverse(order);
        }
    }

    public void study(Scenario scenario, int rounds) {
        for (int round = 1; round <= rounds; round++) {
            Studies studies = new Studies(new Launcher(settings, scenario + "-" + round));
            record(scenario, Contender.STARTER, round, () -> studies.run(scenario));
        }
    }

    private void turn(Contender contender, List<Scenario> scenarios, int round) {
        Comparison comparison = new Comparison(contender, new Launcher(settings, contender + "-" + round), scenarios);
        for (Scenario scenario : scenarios) {
            boolean last = scenario == scenarios.get(scenarios.size() - 1);
            record(scenario, contender, round, () -> List.of(comparison.measure(scenario, last)));
        }
    }

    private void record(Scenario scenario, Contender contender, int round, Supplier<List<Reading>> measurement) {
        Outcome outcome;
        try {
            outcome = new Outcome(run, scenario, contender, round, measurement.get(), null);
        } catch (RuntimeException e) {
            String failure = e.getMessage() == null ? e.toString() : e.getMessage();
            outcome = new Outcome(run, scenario, contender, round, List.of(), failure);
        }
        outcomes.accept(outcome);
    }

    private static String describeRun(Settings settings) {
        try (RedisServer redis = RedisServer.start()) {
            return "%s on %d cores (%s, %s), Redis %s, Java %s%s%s"
                    .formatted(
                            Instant.now().truncatedTo(ChronoUnit.SECONDS),
                            Runtime.getRuntime().availableProcessors(),
                            System.getProperty("os.name"),
                            System.getProperty("os.arch"),
                            redis.info("redis_version"),
                            System.getProperty("java.version"),
                            settings.jvmFlags().isEmpty() ? "" : " with " + String.join(" ", settings.jvmFlags()),
                            settings.flightRecorder() ? ", under Flight Recorder" : "");
        }
    }
}
