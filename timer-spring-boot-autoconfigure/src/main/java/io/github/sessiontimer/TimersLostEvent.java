package io.github.sessiontimer;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;

/**
 * Reports that Redis has come back empty or with older data: after a restart from a snapshot, a failover to a replica
 * that lagged, a flush, or eviction. Timers that were started may be gone, and timers that were stopped or handled may
 * be back. Rebuild them from your own data.
 *
 * <p>Every instance that ran across the loss publishes it, once it is ready, on a thread of its own that may block. So a
 * listener must be safe to run twice, and in several instances at once. It is published again, after a pause, if a
 * listener throws. Timeouts are delivered meanwhile.
 */
public final class TimersLostEvent extends ApplicationEvent {

    private static final long serialVersionUID = 1L;

    private final @Nullable Instant since;

    /** For the starter, and for tests that call a listener directly. */
    public TimersLostEvent(Object source, @Nullable Instant since) {
        super(source);
        this.since = since;
    }

    /** Returns the time, by Redis's clock, after which changes may be gone. It is empty if all of them may be, as after a flush or an eviction. */
    public Optional<Instant> since() {
        return Optional.ofNullable(since);
    }

    @Override
    public String toString() {
        return "TimersLostEvent[since=" + (since == null ? "the beginning" : since) + "]";
    }
}
