package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.CallCount;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.Request.Question;
import io.github.sessiontimer.benchmarks.systems.Starter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/** The slow scenarios, for the starter alone. Each has processes and a Redis of its own. */
public final class Studies {

    /** The variant of the cluster's readings that begins with this was measured with blocking calls. */
    public static final String BLOCKING = "64 threads";

    public static final String ASYNC = "async()";

    private static final int THREADS = 64;
    private static final int HANDLER_MILLIS = 20;
    private static final int INSTANCES = 4;
    private static final String SLOW_HANDLER = "-D" + Starter.HANDLER_MILLIS_PROPERTY + "=" + HANDLER_MILLIS;

    private final RunSettings settings;
    private final Sizes sizes;

    Studies(RunSettings settings) {
        this.settings = settings;
        this.sizes = settings.sizes();
    }

    List<Reading> run(BenchScenario scenario) {
        if (scenario == BenchScenario.FINDING) {
            return FindingStudy.run(sizes);
        }
        RedisSite redis =
                scenario == BenchScenario.CLUSTER ? RedisSite.cluster() : RedisSite.start(Route.LOOPBACK, settings);
        try (Deployment deployment = new Deployment(Contender.STARTER, scenario.setup(settings), settings, redis)) {
            List<Reading> readings = switch (scenario) {
                case GROWTH -> growth(deployment);
                case SCALE_OUT -> scaleOut(deployment);
                case CLUSTER -> cluster(deployment);
                default -> throw new IllegalArgumentException(scenario + " is no study");
            };
            deployment.requireNothingMore();
            return readings;
        }
    }

    private List<Reading> growth(Deployment deployment) {
        deployment.addInstance();
        CallMeasurements calls = new CallMeasurements(deployment);
        DeliveryMeasurements deliveries = new DeliveryMeasurements(deployment);
        long empty = deployment.probe().dataBytes();
        List<Reading> readings = new ArrayList<>();
        for (long pending : sizes.growth()) {
            deployment.fillTo(pending);
            boolean steady = calls.warmUp(calls.blocking(THREADS));
            Reading rate = calls.rate(calls.blocking(THREADS));
            steady &= deliveries.warmUpLateness();
            readings.add(rate.and(deliveries.lateness())
                    .steadyIf(steady)
                    .and(Metric.BYTES_PER_TIMER, (deployment.probe().dataBytes() - empty) / (double) pending)
                    .and(Metric.HEAP_MEGABYTES, deployment.subject().ask(Question.HEAP_BYTES) / 1e6)
                    .named(String.format(Locale.ROOT, "%,d", pending)));
        }
        return readings;
    }

    private List<Reading> scaleOut(Deployment deployment) {
        deployment.addInstance(SLOW_HANDLER);
        deployment.fillTo(sizes.pending());
        Reading one = drainSlowly(deployment).named("1");
        for (int i = 1; i < INSTANCES; i++) {
            deployment.addInstance(SLOW_HANDLER);
        }
        return List.of(one, drainSlowly(deployment).named(Integer.toString(INSTANCES)));
    }

    /** The handlers' sleep sets the pace, so one short drain is warm-up enough. */
    private Reading drainSlowly(Deployment deployment) {
        DeliveryMeasurements deliveries = new DeliveryMeasurements(deployment);
        deployment.collect(deliveries.loadBacklog(sizes.slowJobs() / 5));
        Arrivals arrivals = deployment.collect(deliveries.loadBacklog(sizes.slowJobs()));
        return Reading.of(Metric.DRAINED_PER_SECOND, arrivals.drainedPerSecond());
    }

    private List<Reading> cluster(Deployment deployment) {
        deployment.addInstance();
        deployment.fillTo(sizes.pending());
        CallMeasurements calls = new CallMeasurements(deployment);
        List<Reading> readings = new ArrayList<>(cpuOfEachPrimary(deployment, BLOCKING, calls.blocking(THREADS)));
        readings.addAll(cpuOfEachPrimary(deployment, ASYNC, calls.pipelined()));
        return readings;
    }

    /** Calls pick pending timers at random, so a primary's share of the calls is its share of the timers. */
    private List<Reading> cpuOfEachPrimary(Deployment deployment, String name, LongFunction<Request> load) {
        CallMeasurements calls = new CallMeasurements(deployment);
        boolean steady = calls.warmUp(load);
        List<RedisProbe> primaries = deployment.primaries();
        double[] before = primaries.stream().mapToDouble(RedisProbe::cpuSeconds).toArray();
        CallCount work = deployment.withCommandStats(() -> calls.run(load, sizes.window()));
        double[] after = primaries.stream().mapToDouble(RedisProbe::cpuSeconds).toArray();
        double all =
                (double) primaries.stream().mapToLong(RedisProbe::waitingTimers).sum();
        List<Reading> readings = new ArrayList<>();
        for (int i = 0; i < primaries.size(); i++) {
            double share = primaries.get(i).waitingTimers() / all;
            readings.add(Reading.of(Metric.CALLS_PER_SECOND, work.perSecond() * share)
                    .and(Metric.PERCENT, 100 * share)
                    .and(Metric.REDIS_MICROS_PER_CALL, (after[i] - before[i]) * 1e6 / (work.calls() * share))
                    .named(name + ", primary " + (i + 1))
                    .steadyIf(steady));
        }
        return readings;
    }
}
