package io.github.sessiontimer;

import java.time.Instant;
import org.springframework.context.ApplicationEvent;

/**
 * Reports a period in which no instance was subscribed to the expiries of a timer with {@code key-expiry}. Redis does
 * not store notifications, so keys that it removed between {@link #from()} and {@link #to()} may have caused no
 * timeout. Find those sessions in your own data.
 *
 * <p>The event is published in one instance, on a thread of its own. That instance must be ready, have this
 * {@code key-expiry}, and have a listener for this event. Until there is such an instance, the event is kept. It is
 * published again if a listener throws, or if that instance dies before the listeners return.
 *
 * <p>Listeners follow the rules for those of timeouts. A listener of all events, or one whose {@code condition} refuses
 * the event, does not count. Gaps that wait are joined into one, so the period may be wider than the real one.
 */
public final class KeyExpiryGapEvent extends ApplicationEvent {

    private static final long serialVersionUID = 1L;

    private final String timer;
    private final Instant from;
    private final Instant to;

    /** For the starter, and for tests that call a listener directly. */
    public KeyExpiryGapEvent(Object source, String timer, Instant from, Instant to) {
        super(source);
        this.timer = timer;
        this.from = from;
        this.to = to;
    }

    /** Returns the timer's name. */
    public String timer() {
        return timer;
    }

    /**
     * Returns the time up to which every expiry was heard, by Redis's clock. Redis removes keys late, so a key that was
     * missed may have been due before this.
     */
    public Instant from() {
        return from;
    }

    /** Returns the time from which every expiry is heard again, by Redis's clock. */
    public Instant to() {
        return to;
    }

    @Override
    public String toString() {
        return "KeyExpiryGapEvent[timer=" + timer + ", from=" + from + ", to=" + to + "]";
    }
}
