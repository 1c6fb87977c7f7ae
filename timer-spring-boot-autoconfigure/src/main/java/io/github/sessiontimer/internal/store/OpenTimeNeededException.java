package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.SessionTimerException;
import java.util.Set;

/** A store has applied none of a call, as it has questions. The call is to be sent again behind a {@link Command.AsOf}. */
@SuppressWarnings("serial") // It never leaves the starter.
public final class OpenTimeNeededException extends SessionTimerException {

    private final long now;
    private final Set<OpenTimeQuestion> questions;

    public OpenTimeNeededException(long now, Set<OpenTimeQuestion> questions) {
        super("The call needs business hours to be applied.");
        this.now = now;
        this.questions = questions;
    }

    /** Returns the store's clock. */
    public long now() {
        return now;
    }

    public Set<OpenTimeQuestion> questions() {
        return questions;
    }

    /** It is a reply rather than a fault, and where it was made says nothing. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
