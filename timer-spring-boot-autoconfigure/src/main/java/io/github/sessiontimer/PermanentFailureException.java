package io.github.sessiontimer;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a listener to say that no retry can help. The timeout becomes a dead letter at once, whatever attempts it
 * had left. It counts anywhere in the chain of causes, unless a {@link RetryAfterException} wraps it.
 */
public class PermanentFailureException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message goes into the dead letter's error. */
    public PermanentFailureException(String message) {
        super(message);
    }

    /** Creates an exception whose message and cause go into the dead letter's error. */
    public PermanentFailureException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
