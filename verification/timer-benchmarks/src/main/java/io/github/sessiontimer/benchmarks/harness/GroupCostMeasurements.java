package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.CallCount;
import io.github.sessiontimer.benchmarks.subject.Groups;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Measures what groups cost, in turns with the same timers without a group. */
public final class GroupCostMeasurements {

    public static final String ONE_GROUP = "one group";
    public static final String MANY_GROUPS = "many groups";

    public static final String STARTING = "starting";
    public static final String ASKING = "asking for the backlog";
    public static final String DRAINING = "draining";

    private static final Groups ONE = new Groups("tenant", 1);
    private static final Groups OF_A_DESK = new Groups("tenant", 1000);
    private static final int TIMERS_IN_A_GROUP = 5;
    private static final int WARM_UP_PASSES = 2;
    private static final long SETTLING_MICROS = 300_000;

    private final Deployment deployment;
    private final Rounds rounds;
    private final Sizes sizes;

    GroupCostMeasurements(Deployment deployment, Rounds rounds) {
        this.deployment = deployment;
        this.rounds = rounds;
        this.sizes = deployment.sizes();
    }

    void drains() {
        deployment.addInstance();
        double bytes = fill(Groups.NONE);
        Groups many = new Groups("tenant", (int) (sizes.backlog() / TIMERS_IN_A_GROUP));
        for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
            List.of(Groups.NONE, ONE, many).forEach(groups -> drain(groups, sizes.backlog() / 4));
        }
        rounds.take(List.of(
                () -> drain(Groups.NONE, sizes.backlog())
                        .and(Metric.BYTES_PER_TIMER, bytes)
                        .named(BenchScenario.BASELINE),
                () -> drain(ONE, sizes.backlog()).named(ONE_GROUP),
                () -> drain(many, sizes.backlog()).named(MANY_GROUPS)));
    }

    private Reading drain(Groups groups, long count) {
        deployment.use(groups);
        // As in the speed table, only the plain timers share one deadline.
        Schedule schedule =
                deployment.setup().isNumbered() ? deployment.loadOverdue(count) : deployment.loadOverdueAtOnce(count);
        return new DeliveryMeasurements(deployment).drain(schedule);
    }

    void messages(int threads) {
        deployment.addInstance();
        double bytesWithout = fill(Groups.NONE);
        double bytesWith = fill(OF_A_DESK);
        CallMeasurements calls = new CallMeasurements(deployment);
        long chats = sizes.pendingFor(deployment.setup());
        LongFunction<Request> load = millis -> new Request.StopAndStart(chats, threads, millis);
        boolean steady = deployment.warmUp(() -> Stream.of(Groups.NONE, OF_A_DESK)
                .mapToDouble(groups -> {
                    deployment.use(groups);
                    return calls.run(load, WarmUp.SLICE.dividedBy(2)).perSecond();
                })
                .sum());
        Function<Groups, Reading> rate = groups -> {
            deployment.use(groups);
            return calls.rate(load).steadyIf(steady);
        };
        rounds.take(List.of(
                () -> rate.apply(Groups.NONE)
                        .and(Metric.BYTES_PER_TIMER, bytesWithout)
                        .named(BenchScenario.BASELINE),
                () -> rate.apply(OF_A_DESK).and(Metric.BYTES_PER_TIMER, bytesWith)));
        deployment.requireNothingMore();
    }

    /** Returns the bytes for each timer, without what the first ones bring with them. */
    private double fill(Groups groups) {
        long count = sizes.pendingFor(deployment.setup());
        long head = count / 100;
        deployment.use(groups);
        deployment.subject().ask(new Request.Fill(0, head), CallCount.class);
        long before = deployment.probe().dataBytes();
        deployment.subject().ask(new Request.Fill(head, count - head), CallCount.class);
        return (deployment.probe().dataBytes() - before) / (double) (count - head);
    }

    /** Each round has new groups, with one timer each. */
    void manyGroups() {
        deployment.addInstance();
        int count = (int) sizes.pending();
        drain(new Groups("warm-up", count), count / 10);
        RedisProbe probe = deployment.probe();
        for (int round = 1; round <= rounds.count(); round++) {
            long redisBefore = probe.dataBytes();
            long heapBefore = deployment.subject().ask(Request.Question.HEAP_BYTES);
            deployment.use(new Groups("round-" + round, count));
            Reading starting = probe.longestCommandDuring(() -> deployment.loadAndStaySuspended(count));
            Reading asking = probe.longestCommandDuring(this::readBacklog);
            Reading draining = new DeliveryMeasurements(deployment).drain(deployment.resumeSoon(count));
            WallClock.sleepUntil(WallClock.now() + SETTLING_MICROS);
            long heapLeft = deployment.subject().ask(Request.Question.HEAP_BYTES) - heapBefore;
            rounds.report(
                    round,
                    List.of(
                            starting.named(STARTING),
                            asking.named(ASKING),
                            draining.and(Metric.REDIS_BYTES_LEFT, (probe.dataBytes() - redisBefore) / (double) count)
                                    .and(Metric.HEAP_BYTES_LEFT, heapLeft / (double) count)
                                    .named(DRAINING)));
        }
    }

    private void readBacklog() {
        if (deployment.subject().ask(new Request.ReadBacklog(), Integer.class) == 0) {
            throw new IllegalStateException("The backlog named no group");
        }
    }
}
