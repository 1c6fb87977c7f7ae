package io.github.sessiontimer;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;

/**
 * A timer has run out. The event is published on a worker thread of one instance. It is acknowledged when every
 * listener has returned normally, and the future, {@code Mono} or {@code Flux} that it may have returned has completed.
 * If a listener fails, it is delivered again; see {@link PermanentFailureException} and {@link RetryAfterException}.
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

    /** Returns which one of a stage that repeats this is, counted from 1. Those that were missed count too. */
    public int occurrence() {
        return 1;
    }

    /**
     * Returns the {@linkplain TimerStatus#used time} that the timer had used when this delivery was claimed. It is also
     * empty if the timer's calendar cannot be found. It may wait for a {@link BusinessHoursResolver}.
     */
    public Optional<Duration> used() {
        return Optional.empty();
    }

    /** Returns the {@linkplain TimerStatus#deadlines deadlines} of this stage and later ones. It may wait as {@link #used} may. */
    public Map<String, Instant> deadlines() {
        return Map.of(stage(), dueAt());
    }

    /**
     * Returns the number of this delivery, counted from 1. If it is above 1, an earlier delivery may have done some or
     * all of the work.
     */
    public abstract int attempt();

    /**
     * Returns whether {@code retry.max-attempts} is used up if this delivery fails. That can be later than {@link
     * #attempt()} suggests, as a delivery that was lost with its instance is no failure.
     *
     * <p>Under {@code stages-from: start} it is also true if the next stage is due before {@code retry.backoff} allows
     * another attempt. A failure then gives this stage up. The same goes for the next occurrence of a stage that repeats.
     * It cannot know of {@code retry.jitter} or a {@link RetryAfterException}.
     */
    public boolean isLastAttempt() {
        return false;
    }

    /** Returns the sequence number of the start that set the timer's deadline, if that start had one. */
    public abstract OptionalLong sequence();

    /** Returns the timer's {@linkplain StartOptions#group group}, if it has one. */
    public Optional<String> group() {
        return Optional.empty();
    }

    /**
     * Returns the start's payload, or null if it had none.
     *
     * @throws SessionTimerException if the bytes cannot be read as this type. If the listener does not catch it, the
     *     timeout is retried, as another instance may be able to read it.
     */
    public abstract <T> @Nullable T payload(Class<T> type);

    /** As {@link #payload(Class)}, for a generic type such as {@code List<Item>}. */
    @SuppressWarnings("unchecked") // A subclass that does not override this is trusted to hold the right elements.
    public <T> @Nullable T payload(ParameterizedTypeReference<T> type) {
        return (T) payload(ResolvableType.forType(type).toClass());
    }

    /**
     * Asks Redis whether this delivery is still valid. It is not once the timer has been restarted, or stopped from
     * another thread than the handler's, or the delivery has passed to another instance. Call it just before an action that cannot be undone.
     *
     * @throws TimerStoreUnavailableException if Redis does not answer. If the listener does not catch it, the timeout
     *     is retried.
     */
    public abstract boolean isCurrent();

    /**
     * As {@link #isCurrent()}, without blocking. A failure completes the stage exceptionally. Callbacks run as those of
     * {@link AsyncSessionTimer} do.
     */
    public CompletionStage<Boolean> isCurrentAsync() {
        return CompletableFuture.supplyAsync(this::isCurrent, Runnable::run);
    }

    /**
     * Makes this stage fire again, as a new event. The delay counts from when the listener returns normally. The new
     * deadline is never later than the end of the timer's {@code max-lifetime}. With business hours, the delay is open
     * time. Under {@code stages-from: start}, a snooze that reaches the next stage's deadline ends this stage instead.
     * So does any snooze if the timer has been stopped, or a new one runs beside this delivery. In a stage that
     * repeats, it moves only this occurrence, and ends that if it reaches the next.
     *
     * @return false if {@code max-lifetime} is used up, so that this delivery is the stage's last
     */
    public abstract boolean snooze(Duration delay);
}
