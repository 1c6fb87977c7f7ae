package io.github.sessiontimer.benchmarks.soak.instance;

import java.time.Duration;
import java.util.Map;
import java.util.random.RandomGenerator;

/** How long the instances and Redis wait before they give something up. */
public enum Timing {
    /** Short waits, so that a run gets through many faults. */
    SHORT(Duration.ofSeconds(2), Duration.ofSeconds(1), Duration.ofSeconds(1)),
    /** Nothing is set, so the defaults of the library apply. These are the values that its docs give. */
    DEFAULTS(Duration.ofSeconds(15), Duration.ofSeconds(2), Duration.ofSeconds(20));

    private final Duration lease;
    private final Duration commandTimeout;
    private final Duration shutdownTimeout;

    Timing(Duration lease, Duration commandTimeout, Duration shutdownTimeout) {
        this.lease = lease;
        this.commandTimeout = commandTimeout;
        this.shutdownTimeout = shutdownTimeout;
    }

    public Duration lease() {
        return lease;
    }

    public Duration commandTimeout() {
        return commandTimeout;
    }

    public Duration shutdownTimeout() {
        return shutdownTimeout;
    }

    /** The length of a stall: longer than the command timeout, and so short that two in a row still cost no lease. */
    public long stallMillis(RandomGenerator random) {
        return random.nextLong(commandTimeout.toMillis() * 9 / 8, lease.toMillis() * 3 / 10);
    }

    public Map<String, String> properties() {
        if (this == DEFAULTS) {
            return Map.of();
        }
        return Map.of(
                "session-timer.lease", lease.toMillis() + "ms",
                "session-timer.command-timeout", commandTimeout.toMillis() + "ms",
                "session-timer.shutdown-timeout", shutdownTimeout.toMillis() + "ms");
    }
}
