package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.Percentiles;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.time.Duration;
import java.util.List;

/** Measures the way from a deadline to the handler, and what watching for deadlines costs. */
record DeliveryMeasurements(Deployment deployment) {

    private static final long LATENESS_SPACING_MICROS = 1000;
    private static final long WARM_UP_SPACING_MICROS = 200;
    private static final long LIGHT_LOAD_SPACING_MICROS = 10_000;
    private static final int LIGHT_LOAD_WINDOWS = 3;
    private static final Duration LATENESS_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration WARM_UP_TIMEOUT = Duration.ofMillis(150);
    private static final long SETTLING_MICROS = 3_000_000;

    /** How much longer than expected the loading of a backlog may take, in the first attempt and in later ones. */
    private static final List<Double> LOADING_MARGINS = List.of(1.3, 2.0, 4.0);

    boolean warmUpLateness() {
        // A heavier load warms up sooner, but only where the system is sure to keep up with it.
        boolean keepsUp =
                deployment.contender().alternates() && deployment.setup().shards() == 1;
        long spacing = keepsUp ? WARM_UP_SPACING_MICROS : LATENESS_SPACING_MICROS / 2;
        return deployment.warmUp(() -> {
            deployment.collect(deployment.pace(WarmUp.SLICE, spacing, WARM_UP_TIMEOUT));
            return 1;
        });
    }

    Reading lateness() {
        return deployment.withCommandStats(() -> {
            // Starts go on until the last scored timer is due, so that all of those fall due under the same load.
            Duration window = deployment.sizes().longWindow();
            Schedule schedule =
                    deployment.pace(window.plus(LATENESS_TIMEOUT), LATENESS_SPACING_MICROS, LATENESS_TIMEOUT);
            return latenessOf(deployment.collect(schedule, window.toNanos() / 1000 / LATENESS_SPACING_MICROS));
        });
    }

    /** The machine's own share of lateness: how late a thread wakes that only sleeps, at the same rate. */
    Reading bareParkLateness() {
        double[] millis =
                new double[(int) (deployment.sizes().longWindow().toNanos() / 1000 / LATENESS_SPACING_MICROS)];
        long deadline = WallClock.now();
        for (int i = 0; i < millis.length; i++) {
            deadline += LATENESS_SPACING_MICROS;
            WallClock.sleepUntil(deadline);
            millis[i] = (WallClock.now() - deadline) / 1e3;
        }
        Percentiles lateness = new Percentiles(millis);
        return Reading.of(Metric.PARK_P50_MILLIS, lateness.at(50)).and(Metric.PARK_P99_MILLIS, lateness.at(99));
    }

    /** The rate of these small backlogs says little, as a poller's wait is most of so short a drain. */
    boolean warmUpBacklog() {
        return deployment.warmUp(() -> {
            deployment.collect(loadBacklog(deployment.sizes().backlog() / 10));
            return 1;
        });
    }

    Reading backlog() {
        return drain(loadBacklog(deployment.sizes().backlog()));
    }

    Reading drain(Schedule schedule) {
        return deployment.withCommandStats(() -> {
            CpuWatch cpu = new CpuWatch(deployment);
            Reading hold = deployment.probe().longestHoldDuring(() -> deployment.await(schedule));
            Reading cost = cpu.perCall(Math.max(1, deployment.deliveryCount()));
            Arrivals arrivals = deployment.collect(schedule);
            return hold.and(cost)
                    .and(Metric.DRAINED_PER_SECOND, arrivals.drainedPerSecond())
                    .and(Metric.UNDELIVERED, (double) arrivals.undelivered());
        });
    }

    /** Returns shortly before the timers become due to the system. */
    Schedule loadBacklog(long count) {
        if (deployment.setup().isNumbered()) {
            return deployment.loadWhileSuspended(count);
        }
        for (double margin : LOADING_MARGINS) {
            Schedule schedule = deployment.loadWithOneDeadline(count, margin);
            if (schedule.count() == count) {
                return schedule;
            }
            if (deployment.collect(schedule).undelivered() > 0) {
                break;
            }
        }
        throw new IllegalStateException("It did not take " + count + " timers before their deadline");
    }

    /** Lets the work of start-up pass. There is no load to warm up with, so it counts as steady. */
    boolean settle() {
        WallClock.sleepUntil(WallClock.now() + SETTLING_MICROS);
        return true;
    }

    Reading idle() {
        long micros = deployment.sizes().longWindow().toNanos() / 1000;
        return costOf(() -> WallClock.sleepUntil(WallClock.now() + micros));
    }

    /** Timers that do not come are a result here, as the point is to find where the system stops working. */
    Reading lightLoad() {
        deployment.allowFallingBehind();
        Duration window = deployment.sizes().longWindow();
        // This stretch loads and compiles the code, and is not scored unless it already leaves timers behind.
        Schedule schedule = deployment.pace(window, LIGHT_LOAD_SPACING_MICROS, LATENESS_TIMEOUT);
        Reading reading = underLightLoad(schedule);
        if (!deployment.isBehind()) {
            Duration scored = window.multipliedBy(LIGHT_LOAD_WINDOWS);
            reading = underLightLoad(deployment.pace(scored, LIGHT_LOAD_SPACING_MICROS, LATENESS_TIMEOUT));
        }
        Setup setup = deployment.setup();
        return reading.named(setup.timers() + " timers on " + setup.shards() + " shards");
    }

    private Reading underLightLoad(Schedule schedule) {
        Reading cost = costOf(() -> WallClock.sleepUntil(schedule.lastDeadline()));
        Arrivals arrivals = deployment.collect(schedule);
        double delivered = 100.0 * (double) (schedule.count() - arrivals.undelivered()) / (double) schedule.count();
        return cost.and(latenessOf(arrivals)).and(Metric.PERCENT, delivered);
    }

    private Reading costOf(Runnable wait) {
        return deployment.withCommandStats(() -> {
            RedisProbe probe = deployment.probe();
            CpuWatch cpu = new CpuWatch(deployment);
            long scriptsBefore = probe.scriptCalls();
            long began = System.nanoTime();
            Reading longest = probe.longestCommandDuring(wait);
            double seconds = (System.nanoTime() - began) / 1e9;
            double scripts = (probe.scriptCalls() - scriptsBefore) / seconds;
            return longest.and(cpu.shareOfACore(seconds))
                    .and(Metric.SCRIPTS_PER_SECOND, scripts)
                    .and(
                            Metric.SCRIPTS_PER_SHARD_SECOND,
                            scripts / deployment.setup().shards());
        });
    }

    static Reading latenessOf(Arrivals arrivals) {
        return Reading.of(Metric.P50_MILLIS, arrivals.latenessMillis(50))
                .and(Metric.P99_MILLIS, arrivals.latenessMillis(99))
                .and(Metric.MAX_MILLIS, arrivals.latenessMillis(100))
                .and(Metric.UNDELIVERED, (double) arrivals.undelivered());
    }
}
