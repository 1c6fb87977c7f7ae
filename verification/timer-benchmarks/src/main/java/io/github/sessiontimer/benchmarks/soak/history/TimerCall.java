package io.github.sessiontimer.benchmarks.soak.history;

import java.util.List;

/**
 * One call to one timer of a session. A session makes its calls one after the other, and its starts all have the same
 * timeout. The steps of a {@code change} are calls to different timers with the same {@code madeAt}.
 *
 * @param payload a digest of the payload, or {@link Journal#NO_PAYLOAD}
 * @param sequence the message's number, or {@link #NO_SEQUENCE}
 * @param answeredAt {@link SoakHistory#NEVER} if its instance died first
 */
public record TimerCall(
        String timer,
        Operation operation,
        long timeout,
        String payload,
        long sequence,
        long madeAt,
        long answeredAt,
        Answer answer) {

    public static final long NO_SEQUENCE = 0;

    public enum Operation {
        START(Answer.STARTED, Answer.ALREADY_RUNNING, Answer.STALE),
        RESTART(Answer.STARTED, Answer.RESTARTED, Answer.STALE),
        STOP(Answer.STOPPED, Answer.FIRING, Answer.NOT_FOUND, Answer.STALE),
        PAUSE(Answer.PAUSED, Answer.UNCHANGED),
        RESUME(Answer.RESUMED, Answer.UNCHANGED);

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Answer> answers;

        Operation(Answer... answers) {
            this.answers = List.of(answers);
        }

        /** What it can answer when Redis applies it. */
        public List<Answer> answers() {
            return answers;
        }
    }

    public enum Answer {
        STARTED,
        ALREADY_RUNNING,
        RESTARTED,
        STOPPED,
        FIRING,
        NOT_FOUND,
        STALE,
        /** A pause returned true. */
        PAUSED,
        /** A resume returned true. */
        RESUMED,
        /** A pause or a resume returned false. */
        UNCHANGED,
        /** It failed, and the library said that it had no effect. */
        REFUSED,
        /** It failed and may have had its effect, or its instance died before the answer. */
        IN_DOUBT,
        /** It ended in a way that no fault accounts for. */
        ERROR
    }

    public boolean isNumbered() {
        return sequence != NO_SEQUENCE;
    }

    public boolean started() {
        return answer == Answer.STARTED || answer == Answer.RESTARTED;
    }

    public boolean inDoubt() {
        return answer == Answer.IN_DOUBT || answer == Answer.ERROR;
    }

    public boolean failed() {
        return inDoubt() || answer == Answer.REFUSED;
    }

    public TimerCall answered(long at, Answer how) {
        return new TimerCall(timer, operation, timeout, payload, sequence, madeAt, at, how);
    }
}
