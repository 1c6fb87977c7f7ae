package io.github.sessiontimer.benchmarks.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Runs scenarios in rounds. A failure becomes an outcome, and the rest of the run goes on. */
public final class Runner {

    /** A system in one setup: what gets a process and a Redis. */
    private record Entrant(Contender contender, Setup setup) {}

    private final RunSettings settings;
    private final @Nullable Integer rounds;
    private final Consumer<RoundResult> outcomes;
    private final String run;
    private final Map<Entrant, Measurements> running = new HashMap<>();

    /** With {@code rounds} null, each scenario has its default number. */
    public Runner(RunSettings settings, @Nullable Integer rounds, Consumer<RoundResult> outcomes) {
        this.settings = settings;
        this.rounds = rounds;
        this.outcomes = outcomes;
        this.run = RunDescription.of(settings);
    }

    /** With no systems named, each scenario has those that {@code byDefault} accepts for it. */
    public void run(
            List<BenchScenario> scenarios, List<Contender> named, BiPredicate<Contender, BenchScenario> byDefault) {
        BiPredicate<Contender, BenchScenario> chosen = named.isEmpty()
                ? byDefault
                : (contender, scenario) -> named.contains(contender) && contender.canRun(scenario);
        List<BenchScenario> compared = scenarios.stream()
                .filter(scenario -> !scenario.isStudy() && !scenario.isOutbox())
                .toList();
        try {
            compare(compared, chosen, Contender::alternates);
            for (Contender peer : Contender.values()) {
                compare(compared, chosen, each -> each == peer && !each.alternates());
            }
        } finally {
            List.copyOf(running.keySet()).forEach(this::abandon);
        }
        new OutboxRunner(settings, run, outcomes)
                .run(scenarios.stream().filter(BenchScenario::isOutbox).toList(), named, rounds);
        if (named.isEmpty() || named.contains(Contender.STARTER)) {
            scenarios.stream()
                    .filter(scenario -> scenario.isStudy() && !scenario.isFairness() && !scenario.isServer())
                    .forEach(this::study);
        }
        new ServerRunner(settings, run, outcomes)
                .run(scenarios.stream().filter(BenchScenario::isServer).toList(), named, rounds);
        new FairnessRunner(settings, run, outcomes)
                .run(scenarios.stream().filter(BenchScenario::isFairness).toList(), named, rounds);
    }

    private void compare(
            List<BenchScenario> scenarios, BiPredicate<Contender, BenchScenario> chosen, Predicate<Contender> kind) {
        Map<BenchScenario, List<Entrant>> plan = new EnumMap<>(BenchScenario.class);
        for (BenchScenario scenario : scenarios) {
            for (Contender contender : Contender.values()) {
                if (chosen.test(contender, scenario) && kind.test(contender)) {
                    List<Entrant> entrants = plan.computeIfAbsent(scenario, first -> new ArrayList<>());
                    entrants.add(new Entrant(contender, scenario.setup(settings)));
                    scenario.baseline().ifPresent(setup -> entrants.add(new Entrant(contender, setup)));
                }
            }
        }
        List<BenchScenario> order = List.copyOf(plan.keySet());
        for (int i = 0; i < order.size(); i++) {
            List<Entrant> next = i + 1 < order.size() ? plan.getOrDefault(order.get(i + 1), List.of()) : List.of();
            alternate(order.get(i), plan.getOrDefault(order.get(i), List.of()), next);
        }
    }

    /**
     * Warms every entrant up, and then measures one at a time. Every other round goes in reverse, so that a machine
     * that drifts favours nobody.
     *
     * @param next the entrants of the next scenario, whose processes are kept
     */
    private void alternate(BenchScenario scenario, List<Entrant> entrants, List<Entrant> next) {
        List<Entrant> order = new ArrayList<>(entrants);
        boolean alone = scenario.needsMachineToItself();
        if (!alone) {
            order.removeIf(entrant -> !attempt(scenario, entrant, 1, () -> prepare(scenario, entrant)));
        }
        int last = roundsOf(scenario, entrants.get(0).contender());
        boolean restartEachRound = alone && entrants.size() > 1;
        for (int i = 1; i <= last; i++) {
            int round = i;
            order.removeIf(entrant -> !attempt(scenario, entrant, round, () -> {
                boolean close = restartEachRound || (round == last && !next.contains(entrant));
                measure(scenario, entrant, round, close);
            }));
            Collections.reverse(order);
        }
    }

    /** A peer that falls behind needs a new process and a new Redis afterwards, which leaves time for one round. */
    private int roundsOf(BenchScenario scenario, Contender contender) {
        if (!contender.alternates() && scenario.threads() == 0) {
            return 1;
        }
        return rounds == null ? scenario.defaultRounds() : rounds;
    }

    private Measurements prepare(BenchScenario scenario, Entrant entrant) {
        Measurements measurements = running.get(entrant);
        if (measurements == null) {
            RedisSite redis = RedisSite.start(entrant.setup().route(), settings);
            measurements = new Measurements(new Deployment(entrant.contender(), entrant.setup(), settings, redis));
            running.put(entrant, measurements);
        }
        measurements.prepare(scenario);
        return measurements;
    }

    private void measure(BenchScenario scenario, Entrant entrant, int round, boolean close) {
        Measurements measurements = prepare(scenario, entrant);
        Reading reading = measurements.take(scenario);
        Deployment deployment = measurements.deployment();
        deployment.requireNothingMore();
        if (close || deployment.isBehind()) {
            running.remove(entrant);
            deployment.close();
        }
        String variant = entrant.setup().equals(scenario.setup(settings)) ? reading.variant() : BenchScenario.BASELINE;
        outcomes.accept(
                new RoundResult(run, scenario, entrant.contender(), round, List.of(reading.named(variant)), null));
    }

    private void study(BenchScenario scenario) {
        Entrant entrant = new Entrant(Contender.STARTER, scenario.setup(settings));
        for (int i = 1; i <= roundsOf(scenario, Contender.STARTER); i++) {
            int round = i;
            attempt(scenario, entrant, round, () -> {
                List<Reading> readings = new Studies(settings).run(scenario);
                outcomes.accept(new RoundResult(run, scenario, Contender.STARTER, round, readings, null));
            });
        }
    }

    /** Returns whether the step succeeded. */
    private boolean attempt(BenchScenario scenario, Entrant entrant, int round, Runnable step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException e) {
            String failure = e.getMessage() == null ? e.toString() : e.getMessage();
            outcomes.accept(new RoundResult(run, scenario, entrant.contender(), round, List.of(), failure));
            abandon(entrant);
            return false;
        }
    }

    private void abandon(Entrant entrant) {
        Measurements measurements = running.remove(entrant);
        if (measurements != null) {
            measurements.deployment().kill();
        }
    }
}
