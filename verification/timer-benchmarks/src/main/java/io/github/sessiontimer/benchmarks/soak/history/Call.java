package io.github.sessiontimer.benchmarks.soak.history;

/**
 * One call for a session. A session's calls are made one after the other, and its starts all have the same timeout.
 *
 * @param answeredAt {@link History#NEVER} if its instance died first
 */
public record Call(Operation operation, long timeout, String payload, long madeAt, long answeredAt, Answer answer) {

    public enum Operation {
        START,
        RESTART,
        STOP
    }

    public enum Answer {
        STARTED,
        ALREADY_RUNNING,
        RESTARTED,
        STOPPED,
        FIRING,
        NOT_FOUND,
        /** It failed, and the library said that it had no effect. */
        REFUSED,
        /** It failed and may have had its effect, or its instance died before the answer. */
        IN_DOUBT,
        /** It ended in a way that no fault accounts for. */
        ERROR
    }

    public boolean started() {
        return answer == Answer.STARTED || answer == Answer.RESTARTED;
    }

    public boolean mayHaveStarted() {
        return started() || (operation != Operation.STOP && inDoubt());
    }

    public boolean inDoubt() {
        return answer == Answer.IN_DOUBT || answer == Answer.ERROR;
    }

    public boolean failed() {
        return inDoubt() || answer == Answer.REFUSED;
    }

    public long earliestDeadline() {
        return madeAt + timeout;
    }

    /** Whether Redis, reading its clock at some moment of this call, would have set this deadline. */
    public boolean couldSet(long deadline) {
        return madeAt <= deadline - timeout && deadline - timeout <= answeredAt;
    }

    Call answered(long at, Answer how) {
        return new Call(operation, timeout, payload, madeAt, at, how);
    }
}
