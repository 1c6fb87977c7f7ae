package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.history.Call.Operation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The calls of one session: a start, and up to three more that are aimed at the moments when things can go wrong.
 *
 * @param payloads whether its starts carry one. A timer without takes a path of its own through the scripts.
 * @param blocking whether they are made by a thread that waits, and not through {@code async()}
 */
record Plan(String session, Duration timeout, boolean payloads, boolean blocking, List<Step> steps) {

    /** A call, made this long after the answer to the one before. */
    record Step(Operation operation, long afterMillis) {}

    private static final int MOST_STEPS = 4;
    private static final long TIMEOUT_STEP = 200;

    static Plan draw(String name, RandomGenerator random) {
        long timeout = TIMEOUT_STEP * (1 + random.nextLong(Instance.LONGEST_TIMEOUT.toMillis() / TIMEOUT_STEP));
        return draw(name, timeout, random.nextInt(5) == 0, random.nextInt(8) == 0, random);
    }

    /** The sessions of a wave fall due together, which has them claimed in runs. */
    static Plan drawForWave(String name, boolean allPlain, RandomGenerator random) {
        return draw(name, Instance.LONGEST_TIMEOUT.toMillis() / 2, !allPlain && random.nextInt(5) == 0, false, random);
    }

    private static Plan draw(String name, long timeout, boolean payloads, boolean blocking, RandomGenerator random) {
        Behavior behavior = Behavior.draw(random);
        List<Step> steps = new ArrayList<>(List.of(new Step(Operation.START, 0)));
        while (steps.size() < MOST_STEPS && random.nextInt(100) < (behavior == Behavior.QUICK ? 35 : 60)) {
            boolean running = steps.get(steps.size() - 1).operation() != Operation.STOP;
            steps.add(new Step(operation(random), running ? moment(timeout, behavior, random) : random.nextLong(50)));
        }
        return new Plan(name + "-" + behavior, Duration.ofMillis(timeout), payloads, blocking, steps);
    }

    private static Operation operation(RandomGenerator random) {
        return switch (random.nextInt(4)) {
            case 0 -> Operation.START;
            case 1 -> Operation.RESTART;
            default -> Operation.STOP;
        };
    }

    private static long moment(long timeout, Behavior behavior, RandomGenerator random) {
        if (behavior != Behavior.QUICK) {
            // In the handler, or in the pause before its retry.
            return timeout + random.nextLong(Math.max(100, behavior.millis));
        }
        return switch (random.nextInt(5)) {
            case 0, 1 -> random.nextLong(timeout);
            case 2, 3 -> timeout + random.nextLong(-15, 15);
            // As the lease runs out, if a fault has stranded the delivery.
            default -> timeout + Instance.LEASE.toMillis() + random.nextLong(-50, 100);
        };
    }
}
