package io.github.sessiontimer;

import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a listener to choose the wait before the next attempt, in place of {@code retry.backoff} and
 * {@code retry.max-backoff}. The next attempt has the same event id. This one counts as failed, so if it was the last,
 * the timeout becomes a dead letter. To wait without using up an attempt, see {@link SessionTimeoutEvent#snooze}.
 *
 * <p>It counts anywhere in the chain of causes, unless a {@link PermanentFailureException} wraps it.
 */
public class RetryAfterException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private static final Duration MAX_DELAY = Duration.ofDays(3653);

    private final Duration delay;

    /**
     * Creates an exception without a cause.
     *
     * @throws IllegalArgumentException if the delay is negative or longer than 10 years
     */
    public RetryAfterException(Duration delay) {
        this(delay, null);
    }

    /**
     * Creates an exception with its cause, if there is one.
     *
     * @throws IllegalArgumentException if the delay is negative or longer than 10 years
     */
    public RetryAfterException(Duration delay, @Nullable Throwable cause) {
        super("The listener asked for a retry after " + Objects.requireNonNull(delay, "delay"), cause);
        if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
            throw new IllegalArgumentException("The delay of a retry is " + delay + ". Use 0 to 10 years.", cause);
        }
        this.delay = delay;
    }

    /** Returns the least wait before the next attempt. {@code retry.jitter} adds to it. */
    public Duration delay() {
        return delay;
    }
}
