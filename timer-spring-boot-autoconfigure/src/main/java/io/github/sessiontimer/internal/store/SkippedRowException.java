package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.SessionTimerException;

/** The store has left out a call that comes with a {@link RowCopy}. That is routine, so it has no stack trace. */
public final class SkippedRowException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    private final boolean repeated;

    public SkippedRowException(boolean repeated) {
        super(repeated ? "The row has been applied before." : "The row was read too long ago.");
        this.repeated = repeated;
    }

    /** Returns true if the row has been applied before, and false if it has to be read again. */
    public boolean isRepeated() {
        return repeated;
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
