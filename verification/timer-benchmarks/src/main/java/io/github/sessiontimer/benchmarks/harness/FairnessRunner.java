package io.github.sessiontimer.benchmarks.harness;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the scenarios of {@code --fairness}, each with a process and a Redis of its own. */
record FairnessRunner(RunSettings settings, String run, Consumer<RoundResult> outcomes) {

    void run(List<BenchScenario> scenarios, List<Contender> named, @Nullable Integer rounds) {
        for (BenchScenario scenario : scenarios) {
            for (Contender contender : Contender.values()) {
                if (contender.canRun(scenario) && (named.isEmpty() || named.contains(contender))) {
                    int asked = rounds == null ? scenario.defaultRounds() : rounds;
                    // A peer does not get out of its first backlog.
                    run(scenario, contender, contender == Contender.STARTER ? asked : 1);
                }
            }
        }
    }

    private void run(BenchScenario scenario, Contender contender, int count) {
        Rounds rounds = new Rounds(run, scenario, contender, count, outcomes);
        Setup setup = scenario.setup(settings);
        rounds.attempt(() -> {
            try (Deployment deployment =
                    new Deployment(contender, setup, settings, RedisSite.start(setup.route(), settings))) {
                NeighbourMeasurements neighbours = new NeighbourMeasurements(deployment, rounds);
                GroupCostMeasurements costs = new GroupCostMeasurements(deployment, rounds);
                switch (scenario) {
                    case BESIDE_BACKLOG -> neighbours.besideBacklog();
                    case BESIDE_HANGING -> neighbours.besideHangingGroups();
                    case BESIDE_HANGING_IN_TURN -> neighbours.besideGroupsThatHangInTurn();
                    case SHARES -> neighbours.shares();
                    case GROUP_DRAIN, GROUP_DESK_DRAIN -> costs.drains();
                    case GROUP_DESK_NETWORK, GROUP_DESK_LOOPBACK -> costs.messages(scenario.threads());
                    case MANY_GROUPS -> costs.manyGroups();
                    default -> throw new IllegalArgumentException(scenario + " is not about fairness");
                }
            }
        });
    }
}
