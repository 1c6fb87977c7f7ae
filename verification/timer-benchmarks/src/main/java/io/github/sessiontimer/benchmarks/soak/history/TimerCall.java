package io.github.sessiontimer.benchmarks.soak.history;

import java.util.List;

/**
 * One call to one timer of a session. A session makes its calls one after the other, and its starts and reschedules
 * all have the same timeout. The steps of a {@code change} are calls to different timers with the same {@code madeAt}.
 *
 * @param timeout 0 for {@code fireNow}; for an {@link Sla}, see {@link OwnStages}
 * @param payload a digest of the payload, or {@link Journal#NO_PAYLOAD}
 * @param sequence the message's number, or {@link #NO_SEQUENCE}
 * @param answeredAt {@link SoakHistory#NEVER} if its instance died first
 */
public record TimerCall(
        String timer,
        Operation operation,
        long timeout,
        OwnStages ownStages,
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
        RESUME(Answer.RESUMED, Answer.UNCHANGED),
        RESCHEDULE(Answer.MOVED_FIRST_STAGE, Answer.MOVED_SECOND_STAGE, Answer.KEPT_DEADLINE, Answer.UNCHANGED),
        FIRE_NOW(Answer.MOVED_FIRST_STAGE, Answer.MOVED_SECOND_STAGE, Answer.KEPT_DEADLINE, Answer.UNCHANGED);

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Answer> answers;

        Operation(Answer... answers) {
            this.answers = List.of(answers);
        }

        public boolean movesADeadline() {
            return this == RESCHEDULE || this == FIRE_NOW;
        }

        /** What can come of it when Redis applies it. */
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
        /** A reschedule or a fireNow returned true. The checker works out which of the next three it stands for. */
        ACCEPTED,
        MOVED_FIRST_STAGE,
        MOVED_SECOND_STAGE,
        /** A reschedule met a handler that has a stage to follow, or a fireNow met a timeout that was due already. */
        KEPT_DEADLINE,
        /** A pause, a resume, a reschedule or a fireNow returned false. */
        UNCHANGED,
        /** It was part of a change that succeeded, and such a step has no answer of its own. */
        APPLIED,
        /** It failed, and the library said that it had no effect. */
        REFUSED,
        /** It failed and may have had its effect, or its instance died before the answer. */
        IN_DOUBT,
        /** It ended in a way that no fault accounts for. */
        ERROR;

        /** The stage whose deadline was moved, or 0. */
        public int movedStage() {
            return switch (this) {
                case MOVED_FIRST_STAGE -> 1;
                case MOVED_SECOND_STAGE -> 2;
                default -> 0;
            };
        }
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
        return new TimerCall(timer, operation, timeout, ownStages, payload, sequence, madeAt, at, how);
    }
}
