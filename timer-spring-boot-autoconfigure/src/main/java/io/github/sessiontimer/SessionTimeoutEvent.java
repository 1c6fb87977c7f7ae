package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;

/**
 * A timer has run out. The event is published on a worker thread of one instance. It is acknowledged when every
 * listener has returned normally. If a listener throws, it is delivered again.
 */
public abstract class SessionTimeoutEvent extends ApplicationEvent {

    private static final long serialVersionUID = 1L;

    /** For the starter, and for tests that call a listener directly. */
    protected SessionTimeoutEvent(Object source) {
        super(source);
    }

    /** Returns the session id, exactly as it was given to the start. */
    public abstract String sessionId();

    /** Returns the timer's name. */
    public abstract String timer();

    /** Returns the stage's name; {@code "timeout"} for a timer without stages. */
    public abstract String stage();

    /**
     * Returns an id that is the same in every retry, replay and repeat of this timeout. Use it to recognize work that
     * is already done.
     */
    public abstract String eventId();

    /** Returns the deadline, by Redis's clock. */
    public abstract Instant dueAt();

    /**
     * Returns the number of this delivery, counted from 1. If it is above 1, an earlier delivery may have done some or
     * all of the work.
     */
    public abstract int attempt();

    /** Returns the sequence number of the start that set the timer's deadline, if that start had one. */
    public abstract OptionalLong sequence();

    /**
     * Returns the start's payload, or null if it had none.
     *
     * @throws SessionTimerException if the bytes cannot be read as this type. If the listener does not catch it, the
     *     timeout becomes a dead letter at once, with its bytes and the reason.
     */
    public abstract <T> @Nullable T payload(Class<T> type);

    /**
     * Asks Redis whether this delivery is still valid. The answer is false once the timer has been stopped or started
     * anew, or the delivery has passed to another instance. Call it just before an action that cannot be undone.
     *
     * @throws TimerStoreUnavailableException if Redis does not answer. If the listener does not catch it, the timeout
     *     is retried.
     */
    public abstract boolean isCurrent();

    /**
     * Makes this stage fire again, as a new event. The delay counts from when the listener returns normally. The new
     * deadline is never later than the end of the timer's {@code max-lifetime}.
     *
     * @return false if {@code max-lifetime} is used up, so that this delivery is the stage's last
     */
    public abstract boolean snooze(Duration delay);
}
