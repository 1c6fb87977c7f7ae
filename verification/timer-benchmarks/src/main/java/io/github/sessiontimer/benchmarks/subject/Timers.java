package io.github.sessiontimer.benchmarks.subject;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What the loads need from a system. Each call blocks, and returns whether it took effect. */
public interface Timers extends AutoCloseable {

    /** The timeout of a timer that is only there to be pending: longer than any run. */
    Duration LONG_TIMEOUT = Duration.ofHours(1);

    /** Starts a timer of {@link #LONG_TIMEOUT}. */
    boolean start(String sessionId);

    boolean startAt(String sessionId, Instant deadline);

    boolean stop(String sessionId);

    /** Returns the same calls without blocking, if the system has them. */
    default Optional<Pipeline> pipeline() {
        return Optional.empty();
    }

    /** Returns the further calls, if the system has them. */
    default Optional<Controls> controls() {
        return Optional.empty();
    }

    /** Empty if the system does not know groups. */
    default Optional<Grouping> grouping() {
        return Optional.empty();
    }

    @Override
    void close();
}
