package io.github.sessiontimer.benchmarks.harness;

import java.time.Duration;
import java.util.List;

/**
 * How much each scenario does.
 *
 * @param window how long a rate is measured
 * @param longWindow how long lateness and idleness are measured: a whole period of the slowest poller
 * @param peerPatience how long after the last deadline a peer that has fallen behind is cut off
 * @param slowJobs how many timers with a slow handler are drained
 */
public record Sizes(
        long pending,
        long burst,
        List<Long> growth,
        long slowJobs,
        Duration window,
        Duration longWindow,
        Duration warmUpLimit,
        Duration peerPatience) {

    public static final Sizes FULL = new Sizes(
            100_000,
            200_000,
            List.of(100_000L, 1_000_000L, 10_000_000L),
            4000,
            Duration.ofSeconds(3),
            Duration.ofSeconds(10),
            Duration.ofSeconds(20),
            Duration.ofSeconds(8));

    /** Enough to see that everything works, and too little to mean anything. */
    public static final Sizes SMOKE = new Sizes(
            2000,
            2000,
            List.of(2000L, 4000L, 8000L),
            400,
            Duration.ofMillis(300),
            Duration.ofSeconds(1),
            Duration.ofMillis(300),
            Duration.ofSeconds(8));
}
