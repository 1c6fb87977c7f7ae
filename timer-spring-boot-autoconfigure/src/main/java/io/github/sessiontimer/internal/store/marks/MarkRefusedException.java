package io.github.sessiontimer.internal.store.marks;

import io.github.sessiontimer.SessionTimerException;

/** The store has left out a change because of its {@link Mark}. That is routine, so it has no stack trace. */
public final class MarkRefusedException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    public enum Reason {
        REPEATED("The change has been applied before."),
        EARLY("The change before this one has not been applied."),
        LATE("The change was read too long ago.");

        private final String message;

        Reason(String message) {
            this.message = message;
        }
    }

    private final Reason reason;

    public MarkRefusedException(Reason reason) {
        super(reason.message);
        this.reason = reason;
    }

    public boolean isRepeated() {
        return reason == Reason.REPEATED;
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
