package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.RedisServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the outbox's scenarios on one PostgreSQL with its default settings. Each system has a process and a database. */
final class OutboxRunner {

    private final RunSettings settings;
    private final Sizes sizes;
    private final String run;
    private final Consumer<RoundResult> outcomes;
    private final Map<Contender, OrderProcess> processes = new HashMap<>();

    OutboxRunner(RunSettings settings, String run, Consumer<RoundResult> outcomes) {
        this.settings = settings;
        this.sizes = settings.sizes();
        this.run = run;
        this.outcomes = outcomes;
    }

    void run(List<BenchScenario> scenarios, List<Contender> named, @Nullable Integer rounds) {
        List<Contender> contenders = Stream.of(Contender.STARTER, Contender.DB_SCHEDULER)
                .filter(contender -> named.isEmpty() || named.contains(contender))
                .toList();
        if (scenarios.isEmpty() || contenders.isEmpty()) {
            return;
        }
        try (DatabaseServer postgres = DatabaseServer.postgres();
                RedisServer redis = RedisServer.start()) {
            Function<Contender, OrderProcess> launch = contender -> contender == Contender.STARTER
                    ? new OrderProcess(settings, contender, postgres.newDatabase(), "" + redis.port())
                    : new OrderProcess(settings, contender, postgres.newDatabase());
            for (BenchScenario scenario : scenarios) {
                List<Contender> order = new ArrayList<>(contenders);
                order.removeIf(contender -> !contender.canRun(scenario)
                        || !attempt(
                                scenario,
                                contender,
                                1,
                                () -> warmUp(scenario, processes.computeIfAbsent(contender, launch))));
                alternate(scenario, order, rounds == null ? scenario.defaultRounds() : rounds);
            }
            processes.values().forEach(OrderProcess::close);
        } catch (RuntimeException e) {
            scenarios.forEach(scenario ->
                    outcomes.accept(new RoundResult(run, scenario, contenders.get(0), 1, List.of(), e.toString())));
        }
    }

    private void alternate(BenchScenario scenario, List<Contender> order, int rounds) {
        for (int i = 1; i <= rounds; i++) {
            int round = i;
            order.removeIf(contender -> !attempt(scenario, contender, round, () -> {
                List<Reading> readings = measure(scenario, Objects.requireNonNull(processes.get(contender)));
                outcomes.accept(new RoundResult(run, scenario, contender, round, readings, null));
            }));
            Collections.reverse(order);
        }
    }

    private void warmUp(BenchScenario scenario, OrderProcess process) {
        switch (scenario) {
            // The database leaves the JIT compiler little of the cores, so it is still at work after the usual time.
            case OUTBOX_COMMITS ->
                process.ask("commits", 3 * sizes.warmUpLimit().toMillis());
            case OUTBOX_LATENESS -> process.ask("lateness", sizes.longWindow().toMillis());
            case OUTBOX_BACKLOG -> process.ask("tune", sizes.backlog() / 5);
            default -> process.ask("relay", sizes.backlog());
        }
    }

    private List<Reading> measure(BenchScenario scenario, OrderProcess process) {
        return switch (scenario) {
            case OUTBOX_COMMITS ->
                List.of(Reading.of(
                        Metric.CALLS_PER_SECOND,
                        process.ask("commits", 2 * sizes.window().toMillis())[0]));
            case OUTBOX_LATENESS -> {
                double[] millis = process.ask("lateness", sizes.longWindow().toMillis());
                yield List.of(Reading.of(Metric.P50_MILLIS, millis[0]).and(Metric.P99_MILLIS, millis[1]));
            }
            case OUTBOX_BACKLOG ->
                List.of(Reading.of(Metric.DRAINED_PER_SECOND, process.ask("backlog", sizes.backlog())[0]));
            default ->
                List.of(
                        relay(process, sizes.backlog()).named(BenchScenario.BASELINE),
                        relay(process, 10 * sizes.backlog()));
        };
    }

    private static Reading relay(OrderProcess process, long rows) {
        double[] figures = process.ask("relay", rows);
        return Reading.of(Metric.DRAINED_PER_SECOND, figures[0]).and(Metric.HEAP_MEGABYTES, figures[1]);
    }

    /** Returns whether the step succeeded. After a failure, the next scenario gets a new process. */
    private boolean attempt(BenchScenario scenario, Contender contender, int round, Runnable step) {
        try {
            step.run();
            return true;
        } catch (RuntimeException e) {
            outcomes.accept(
                    new RoundResult(run, scenario, contender, round, List.of(), String.valueOf(e.getMessage())));
            Optional.ofNullable(processes.remove(contender)).ifPresent(OrderProcess::close);
            return false;
        }
    }
}
