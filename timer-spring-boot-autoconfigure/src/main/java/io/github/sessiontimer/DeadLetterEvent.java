package io.github.sessiontimer;

import org.springframework.context.ApplicationEvent;

/**
 * A timeout has become a dead letter. The event is published in the instance that made it one, on a thread that runs
 * nothing else, so a listener may block.
 *
 * <p>It is a notice, not a guarantee. It is not published again if a listener throws. It is left out if the instance
 * dies or loses Redis just then, or if the dead letter is gone again before its turn. {@link
 * SessionTimerAdmin#deadLetters} always has them all. It is also left out before the application is ready, if 100,000
 * events wait for a slow listener, and if it still waits two seconds after shutdown has seen the last handler end.
 */
public final class DeadLetterEvent extends ApplicationEvent {

    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // The event does not leave its process.
    private final DeadLetter deadLetter;

    /** For the starter, and for tests that call a listener directly. */
    public DeadLetterEvent(Object source, DeadLetter deadLetter) {
        super(source);
        this.deadLetter = deadLetter;
    }

    /** Returns the dead letter as it is stored. */
    public DeadLetter deadLetter() {
        return deadLetter;
    }

    @Override
    public String toString() {
        return "DeadLetterEvent[timer=%s, stage=%s, sessionId=%s]"
                .formatted(deadLetter.timer(), deadLetter.stage(), deadLetter.sessionId());
    }
}
