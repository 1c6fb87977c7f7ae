package io.github.sessiontimer.benchmarks.harness;

import java.util.EnumSet;
import java.util.Set;

/** Takes one deployment through scenarios: it starts and fills it, warms it up for each, and measures a round. */
final class Measurements {

    private final Deployment deployment;
    private final CallMeasurements calls;
    private final DeliveryMeasurements deliveries;
    private final Set<BenchScenario> prepared = EnumSet.noneOf(BenchScenario.class);
    private double bytesPerTimer;
    private boolean steady = true;

    Measurements(Deployment deployment) {
        this.deployment = deployment;
        this.calls = new CallMeasurements(deployment);
        this.deliveries = new DeliveryMeasurements(deployment);
    }

    Deployment deployment() {
        return deployment;
    }

    /** Does nothing if it is ready for the scenario. */
    void prepare(BenchScenario scenario) {
        if (prepared.isEmpty()) {
            deployment.addInstance();
            // Beside many pending timers, these peers would never finish a warm-up.
            if (!deployment.contender().alternates() && deployment.setup().workload() == Setup.Workload.PLAIN) {
                deliveries.warmUpLateness();
            }
            fill(scenario);
        }
        if (prepared.add(scenario)) {
            steady = warmUp(scenario);
        }
    }

    private void fill(BenchScenario scenario) {
        if (scenario == BenchScenario.TIMERS_AND_SHARDS || scenario == BenchScenario.ROUND_TRIPS) {
            return;
        }
        long pending = deployment.sizes().pendingFor(deployment.setup());
        // What the first timers bring with them is no cost per timer: keys, scripts, connections, statistics.
        long head = pending / 100;
        deployment.fillTo(head);
        long before = deployment.probe().dataBytes();
        deployment.fillTo(pending);
        bytesPerTimer = (deployment.probe().dataBytes() - before) / (double) (pending - head);
    }

    /** Returns false if the warm-up ended at its time limit. */
    private boolean warmUp(BenchScenario scenario) {
        boolean inPlace = deployment.contender().alternates();
        return switch (scenario) {
            case MEMORY, DESK_MEMORY, ROUND_TRIPS, ONE_SESSION -> true;
            case IDLE, TIMERS_AND_SHARDS -> deliveries.settle();
            case NETWORK_LATENCY -> calls.warmUpLatency();
            case LATENESS, MANY_TIMERS -> !inPlace || deliveries.warmUpLateness();
            case BACKLOG, DESK_BACKLOG, STAGED_BACKLOG -> !inPlace || deliveries.warmUpBacklog();
            default -> calls.warmUp(calls.blocking(scenario.threads()));
        };
    }

    Reading take(BenchScenario scenario) {
        Reading reading = switch (scenario) {
            case MEMORY, DESK_MEMORY -> Reading.of(Metric.BYTES_PER_TIMER, bytesPerTimer);
            case NETWORK_LATENCY -> calls.latency();
            case LATENESS ->
                deployment.contender() == Contender.STARTER
                        ? deliveries.lateness().and(deliveries.bareParkLateness())
                        : deliveries.lateness();
            case MANY_TIMERS -> deliveries.lateness();
            case BACKLOG, DESK_BACKLOG, STAGED_BACKLOG -> deliveries.backlog();
            case ROUND_TRIPS -> new OneSessionMeasurements(deployment).roundTrips();
            case ONE_SESSION -> new OneSessionMeasurements(deployment).contention(scenario.threads());
            case IDLE -> deliveries.idle();
            case TIMERS_AND_SHARDS -> deliveries.lightLoad();
            default -> calls.rate(calls.blocking(scenario.threads()));
        };
        return reading.steadyIf(steady);
    }
}
