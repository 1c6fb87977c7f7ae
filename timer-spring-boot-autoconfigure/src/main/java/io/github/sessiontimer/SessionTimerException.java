package io.github.sessiontimer;

import org.jspecify.annotations.Nullable;

/** A timer call failed for a reason other than bad input. */
public class SessionTimerException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates an exception without a cause. */
    public SessionTimerException(String message) {
        super(message);
    }

    /** Creates an exception with its cause, if there is one. */
    public SessionTimerException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
