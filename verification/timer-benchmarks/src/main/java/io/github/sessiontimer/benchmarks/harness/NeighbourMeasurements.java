package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import io.github.sessiontimer.benchmarks.subject.Groups;
import io.github.sessiontimer.benchmarks.subject.Request;
import io.github.sessiontimer.benchmarks.subject.WallClock;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Measures what a group that has too much to do, or whose handlers hang, does to the other groups. */
public final class NeighbourMeasurements {

    public static final int HANDLER_MILLIS = 10;

    public static final String ONE_HANGS = "one hangs";
    public static final String FIVE_HANG = "five hang";

    private static final Groups SMALL = new Groups("small", 100);
    private static final Groups LARGE = new Groups("large", 1);
    private static final Groups EQUAL = new Groups("equal", 20);

    /** Half of what one worker can do. */
    private static final long SMALL_SPACING_MICROS = 20_000;

    /** Twice what all workers can do. */
    private static final long OVERLOAD_SPACING_MICROS = 625;

    private static final long WARM_UP_SPACING_MICROS = 2000;
    private static final Duration TIMEOUT = Duration.ofMillis(200);
    private static final Duration CUT_OFF = Duration.ofSeconds(2);
    private static final int EACH_HANGING_GROUP = 500;
    private static final long TAKING_WORKERS_MICROS = 100_000;

    /** It outlasts the trial as a million would, and is loaded in seconds. */
    private static final int PEERS_BACKLOG = 20_000;

    private final Deployment deployment;
    private final Rounds rounds;
    private final Sizes sizes;

    NeighbourMeasurements(Deployment deployment, Rounds rounds) {
        this.deployment = deployment;
        this.rounds = rounds;
        this.sizes = deployment.sizes();
    }

    void besideBacklog() {
        start();
        rounds.take(List.of(this::alone));
        deployment.use(LARGE);
        if (deployment.contender().isSessionTimer()) {
            deployment.loadOverdue(sizes.largeBacklog());
        } else {
            deployment.loadDueNow(PEERS_BACKLOG);
        }
        rounds.take(List.of(this::latenessOfSmallGroups));
    }

    void besideHangingGroups() {
        start();
        rounds.take(List.of(
                this::alone,
                () -> whileHanging(1, 1).named(ONE_HANGS),
                () -> whileHanging(1, 5).named(FIVE_HANG)));
    }

    /** By default the second of these groups gets the last worker, so this runs with the limit that the manual advises. */
    void besideGroupsThatHangInTurn() {
        start("-Dsession-timer.timers.default.group-concurrency=1");
        rounds.take(List.of(this::alone, () -> whileHanging(5, 1)));
    }

    /** The large group's timeouts are all older than the others', so an order by deadline would serve only it. */
    void shares() {
        start();
        deployment.use(LARGE);
        Schedule large = deployment.loadOverdue(sizes.backlog());
        deployment.use(EQUAL);
        Duration window = sizes.longWindow();
        Schedule equal = deployment.pace(window.multipliedBy(rounds.count()), OVERLOAD_SPACING_MICROS, TIMEOUT);
        WallClock.sleepUntil(equal.deadline());
        deployment.subject().drainDeliveries();
        for (int round = 1; round <= rounds.count(); round++) {
            WallClock.sleepUntil(equal.deadline() + round * window.toNanos() / 1000);
            rounds.report(round, List.of(sharesOf(deployment.subject().drainDeliveries(), large)));
        }
    }

    static Reading sharesOf(List<HandlerCall> deliveries, Schedule large) {
        long[] ofEqualGroups = new long[EQUAL.count()];
        long ofLargeGroup = 0;
        for (HandlerCall delivery : deliveries) {
            if (large.has(delivery.session())) {
                ofLargeGroup++;
            } else {
                ofEqualGroups[EQUAL.indexOf(delivery.session())]++;
            }
        }
        LongSummaryStatistics equal = Arrays.stream(ofEqualGroups).summaryStatistics();
        double evenShare = Math.max(1, deliveries.size()) / (EQUAL.count() + 1.0);
        return Reading.of(Metric.MOST_TO_FEWEST, equal.getMax() / (double) Math.max(1, equal.getMin()))
                .and(Metric.PERCENT, 100 * Math.min(equal.getMin(), ofLargeGroup) / evenShare);
    }

    /** The handlers' sleep sets the pace, so a short warm-up is enough. */
    private void start(String... jvmFlags) {
        deployment.addInstance(jvmFlags);
        deployment.use(SMALL);
        deployment.collect(deployment.pace(sizes.longWindow(), WARM_UP_SPACING_MICROS, TIMEOUT));
    }

    private Reading alone() {
        return latenessOfSmallGroups().named(BenchScenario.BASELINE);
    }

    private Reading latenessOfSmallGroups() {
        deployment.use(SMALL);
        Schedule schedule = deployment.pace(sizes.longWindow(), SMALL_SPACING_MICROS, TIMEOUT);
        return deployment.withCommandStats(
                () -> DeliveryMeasurements.latenessOf(deployment.collectAmongOthers(schedule, CUT_OFF)));
    }

    /** The groups of a wave fall due together, and have taken what workers they can before the next wave comes. */
    private Reading whileHanging(int waves, int groupsInEach) {
        deployment.subject().ask(new Request.Hang(true), Boolean.class);
        for (int wave = 0; wave < waves; wave++) {
            deployment.use(new Groups(Groups.HANGING + wave, groupsInEach));
            Schedule schedule = deployment.loadOverdue((long) groupsInEach * EACH_HANGING_GROUP);
            WallClock.sleepUntil(schedule.deadline() + TAKING_WORKERS_MICROS);
        }
        Reading reading = latenessOfSmallGroups();
        deployment.subject().ask(new Request.Hang(false), Boolean.class);
        // The next trial must not meet what this one has left.
        long left = (long) waves * groupsInEach * EACH_HANGING_GROUP + (long) reading.get(Metric.UNDELIVERED);
        Wait.until(
                "the timeouts that waited are handled",
                Duration.ofSeconds(30),
                () -> deployment.deliveryCount() >= left);
        deployment.subject().drainDeliveries();
        return reading;
    }
}
