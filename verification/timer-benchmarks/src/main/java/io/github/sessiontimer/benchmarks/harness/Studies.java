package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.Request.Question;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.benchmarks.subject.Work;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** The scenarios for the starter alone. Each has processes and a Redis of its own. */
public final class Studies {

    /** The variant of the cluster's readings that begins with this was measured with blocking calls. */
    public static final String BLOCKING = "64 threads";

    public static final String ASYNC = "async()";

    private static final int THREADS = 64;
    private static final int HANDLER_MILLIS = 20;
    private static final int INSTANCES = 4;
    private static final long UNANSWERED_SPACING_MICROS = 1000;
    private static final Duration UNANSWERED_TIMEOUT = Duration.ofMillis(200);
    private static final long SETTLING_MICROS = 2_000_000;

    private final Launcher launcher;
    private final Sizes sizes;

    Studies(Launcher launcher) {
        this.launcher = launcher;
        this.sizes = launcher.settings().sizes();
    }

    List<Reading> run(Scenario scenario) {
        RedisTopology redis = scenario == Scenario.CLUSTER ? RedisCluster.start(0) : RedisServer.start();
        try (Trial trial = new Trial(Contender.STARTER, launcher.settings(), redis)) {
            List<Reading> readings = switch (scenario) {
                case MIX -> List.of(mix(trial));
                case GROWTH -> growth(trial);
                case IDLE -> List.of(idle(trial));
                case SCALE_OUT -> scaleOut(trial);
                case CLUSTER -> cluster(trial);
                default -> throw new IllegalArgumentException(scenario + " is no study");
            };
            trial.requireNothingMore();
            return readings;
        }
    }

    /** Messages as fast as they are taken, while a thousand other chats a second go unanswered and are closed. */
    private Reading mix(Trial trial) {
        trial.addInstance(launcher::chatDesk);
        Measures measures = new Measures(trial);
        long empty = trial.probe().dataBytes();
        trial.fillTo(sizes.pending());
        boolean steady = measures.warmUp(measures.blocking(THREADS));
        double bytes = (trial.probe().dataBytes() - empty) / (double) sizes.pending();
        steady &= measures.warmUpDelivery();

        Schedule unanswered = trial.pace(sizes.window(), UNANSWERED_SPACING_MICROS, UNANSWERED_TIMEOUT);
        Work work = measures.withCommandStats(() -> measures.run(measures.blocking(THREADS), sizes.window()));
        trial.collect(unanswered);
        double messages = (double) (work.calls() + unanswered.count());
        return Reading.of(Metric.CALLS_PER_SECOND, messages / work.seconds())
                .and(Metric.BYTES_PER_TIMER, bytes)
                .and(Metric.PERCENT, 100 * work.calls() / messages)
                .steadyIf(steady);
    }

    private List<Reading> growth(Trial trial) {
        addStarter(trial);
        Measures measures = new Measures(trial);
        long empty = trial.probe().dataBytes();
        List<Reading> readings = new ArrayList<>();
        for (long pending : sizes.growth()) {
            trial.fillTo(pending);
            readings.add(measures.rate(measures.blocking(THREADS))
                    .and(measures.lateness())
                    .and(Metric.BYTES_PER_TIMER, (trial.probe().dataBytes() - empty) / (double) pending)
                    .and(Metric.HEAP_MEGABYTES, trial.subject().ask(Question.HEAP_BYTES) / 1e6)
                    .named(String.format(Locale.ROOT, "%,d", pending)));
        }
        return readings;
    }

    private Reading idle(Trial trial) {
        addStarter(trial);
        trial.fillTo(sizes.pending());
        WallClock.sleepUntil(WallClock.now() + SETTLING_MICROS);
        long calls = trial.probe().callsDuring(sizes.longWindow());
        return Reading.of(
                Metric.CALLS_PER_SECOND, calls * 1e3 / sizes.longWindow().toMillis());
    }

    private List<Reading> scaleOut(Trial trial) {
        trial.addInstance(redis -> launcher.slowStarter(redis, HANDLER_MILLIS));
        trial.fillTo(sizes.pending());
        Reading one = drainSlowly(trial).named("1");
        for (int i = 1; i < INSTANCES; i++) {
            trial.addInstance(redis -> launcher.slowStarter(redis, HANDLER_MILLIS));
        }
        return List.of(one, drainSlowly(trial).named(Integer.toString(INSTANCES)));
    }

    /** The handlers' sleep sets the pace, so one short drain is warm-up enough. */
    private Reading drainSlowly(Trial trial) {
        Measures measures = new Measures(trial);
        trial.collect(measures.loadBurst(sizes.slowJobs() / 5));
        Arrivals arrivals = trial.collect(measures.loadBurst(sizes.slowJobs()));
        return Reading.of(Metric.DRAINED_PER_SECOND, arrivals.drainedPerSecond());
    }

    private List<Reading> cluster(Trial trial) {
        addStarter(trial);
        trial.fillTo(sizes.pending());
        Measures measures = new Measures(trial);
        List<Reading> readings = new ArrayList<>(cpuOfEachPrimary(trial, BLOCKING, measures.blocking(THREADS)));
        readings.addAll(cpuOfEachPrimary(trial, ASYNC, measures.pipelined()));
        return readings;
    }

    /** Calls pick pending timers at random, so a primary's share of the calls is its share of the timers. */
    private List<Reading> cpuOfEachPrimary(Trial trial, String load, LongFunction<Request> churn) {
        Measures measures = new Measures(trial);
        boolean steady = measures.warmUp(churn);
        List<Probe> primaries = trial.primaries();
        double[] before = primaries.stream().mapToDouble(Probe::cpuSeconds).toArray();
        Work work = measures.withCommandStats(() -> measures.run(churn, sizes.window()));
        double[] after = primaries.stream().mapToDouble(Probe::cpuSeconds).toArray();
        double all =
                (double) primaries.stream().mapToLong(Probe::sortedSetMembers).sum();
        List<Reading> readings = new ArrayList<>();
        for (int i = 0; i < primaries.size(); i++) {
            double share = primaries.get(i).sortedSetMembers() / all;
            readings.add(Reading.of(Metric.CALLS_PER_SECOND, work.perSecond() * share)
                    .and(Metric.PERCENT, 100 * share)
                    .and(Metric.REDIS_MICROS_PER_CALL, (after[i] - before[i]) * 1e6 / (work.calls() * share))
                    .named(load + ", primary " + (i + 1))
                    .steadyIf(steady));
        }
        return readings;
    }

    private void addStarter(Trial trial) {
        trial.addInstance(redis -> launcher.launch(Contender.STARTER, redis));
    }
}
