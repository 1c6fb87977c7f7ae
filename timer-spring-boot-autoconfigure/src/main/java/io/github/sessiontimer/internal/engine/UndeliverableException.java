package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.SessionTimerException;
import org.jspecify.annotations.Nullable;

/** A failure that no retry can mend. Anywhere among the causes of a handler's exception, it makes a dead letter. */
public final class UndeliverableException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    public UndeliverableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
