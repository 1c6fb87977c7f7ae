package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.testing.RedisServer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One system's turn in one round. Its scenarios share a process and a Redis, unless one of them fails or leaves a
 * backlog: then the next gets fresh ones.
 */
final class Comparison {

    private final Contender contender;
    private final Launcher launcher;
    private final boolean delivers;
    private @Nullable Trial trial;
    private Reading memory = Reading.of(Metric.BYTES_PER_TIMER, 0);
    private boolean deliveryIsSteady = true;

    Comparison(Contender contender, Launcher launcher, List<Scenario> scenarios) {
        this.contender = contender;
        this.launcher = launcher;
        this.delivers = scenarios.contains(Scenario.LATENESS) || scenarios.contains(Scenario.BURST);
    }

    Reading measure(Scenario scenario, boolean last) {
        boolean keep = false;
        try {
            Trial current = trial == null ? open() : trial;
            Reading reading = measure(scenario, new Measures(current));
            current.requireNothingMore();
            keep = !last && !current.isBehind();
            return reading;
        } finally {
            if (!keep) {
                close();
            }
        }
    }

    private Reading measure(Scenario scenario, Measures measures) {
        return switch (scenario) {
            case MEMORY -> memory;
            case THREADS_1 -> measures.rate(measures.blocking(1));
            case THREADS_64 -> measures.rate(measures.blocking(64));
            case THREADS_200 -> measures.rate(measures.blocking(200));
            case ASYNC -> measures.rate(measures.pipelined());
            case LATENESS -> measures.lateness().steadyIf(deliveryIsSteady);
            case BURST -> measures.burst().steadyIf(deliveryIsSteady);
            default -> throw new IllegalArgumentException(scenario + " is no comparison");
        };
    }

    private Trial open() {
        Trial opened = new Trial(contender, launcher.settings(), RedisServer.start());
        trial = opened;
        opened.addInstance(redis -> launcher.launch(contender, redis));
        Measures measures = new Measures(opened);
        if (delivers && contender.mayFallBehind()) {
            deliveryIsSteady = measures.warmUpDelivery();
        }
        memory = measures.fill();
        return opened;
    }

    private void close() {
        Trial closing = trial;
        trial = null;
        if (closing != null) {
            closing.close();
        }
    }
}
