package io.github.sessiontimer.benchmarks.harness;

import java.time.Duration;
import java.util.List;

/**
 * How much each scenario does.
 *
 * @param pending how many timers are pending throughout
 * @param pendingWhereSlow the same over the network and with many declared timers, where filling Redis takes longer
 * @param slowJobs how many timers with a slow handler are drained
 * @param window how long a rate or a call's latency is measured in one round
 * @param longWindow the same for lateness and idleness
 * @param cutOff how long after the last deadline a system that may fall behind is cut off
 */
public record Sizes(
        long pending,
        long pendingWhereSlow,
        long backlog,
        List<Long> growth,
        long slowJobs,
        Duration window,
        Duration longWindow,
        Duration warmUpLimit,
        Duration cutOff) {

    public static final Sizes FULL = new Sizes(
            100_000,
            20_000,
            100_000,
            List.of(100_000L, 1_000_000L, 10_000_000L),
            4000,
            Duration.ofMillis(1500),
            Duration.ofSeconds(4),
            Duration.ofSeconds(15),
            Duration.ofSeconds(5));

    /** For the speed table, which has to be quick enough to tune with. */
    public static final Sizes SPEED = new Sizes(
            FULL.pending,
            FULL.pendingWhereSlow,
            50_000,
            FULL.growth,
            FULL.slowJobs,
            Duration.ofSeconds(1),
            Duration.ofSeconds(2),
            Duration.ofSeconds(12),
            FULL.cutOff);

    /** For the fairness tables, whose lateness needs a longer window, as its load is light. */
    public static final Sizes FAIRNESS = new Sizes(
            SPEED.pending,
            SPEED.pendingWhereSlow,
            SPEED.backlog,
            SPEED.growth,
            SPEED.slowJobs,
            SPEED.window,
            Duration.ofSeconds(3),
            SPEED.warmUpLimit,
            SPEED.cutOff);

    /** For the servers. */
    public static final Sizes SERVER = new Sizes(
            SPEED.pending,
            SPEED.pendingWhereSlow,
            SPEED.backlog,
            SPEED.growth,
            SPEED.slowJobs,
            Duration.ofSeconds(2),
            Duration.ofSeconds(5),
            SPEED.warmUpLimit,
            SPEED.cutOff);

    /** Enough to see that everything works, and too little to mean anything. */
    public static final Sizes SMOKE = new Sizes(
            2000,
            1000,
            2000,
            List.of(2000L, 4000L, 8000L),
            400,
            Duration.ofMillis(300),
            Duration.ofSeconds(1),
            Duration.ofMillis(300),
            Duration.ofSeconds(8));

    long largeBacklog() {
        return 10 * pending;
    }

    long pendingFor(Setup setup) {
        return setup.route() == Route.LOOPBACK && setup.shards() == 1 ? pending : pendingWhereSlow;
    }
}
