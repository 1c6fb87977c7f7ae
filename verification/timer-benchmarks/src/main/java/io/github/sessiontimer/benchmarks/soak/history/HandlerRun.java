package io.github.sessiontimer.benchmarks.soak.history;

/**
 * One run of the handler.
 *
 * @param stage 1 or 2, or the number of an {@link Sla}'s occurrence
 * @param used the time used that the event gave, or 0
 * @param payload a digest of the payload, or {@link Journal#NO_PAYLOAD}
 * @param endedAt for one that was cut off, when its instance was killed; {@link SoakHistory#NEVER} if nobody did that
 * @param currentAt when the handler asked {@code isCurrent()}, if it asked and was told yes; otherwise 0
 */
public record HandlerRun(
        String instance,
        String timer,
        int stage,
        String eventId,
        long dueAt,
        int attempt,
        String payload,
        long sequence,
        long used,
        long beganAt,
        long endedAt,
        Exit exit,
        long currentAt) {

    /** Begins the name of each process of the timer server. */
    public static final String SERVER = "server";

    public enum Exit {
        RETURNED,
        THREW,
        /** It threw, and asked for a dead letter instead of a retry. */
        GAVE_UP,
        /** The shutdown of its instance interrupted it. */
        INTERRUPTED,
        /** Its instance died first. */
        CUT_OFF
    }

    public boolean returned() {
        return exit == Exit.RETURNED;
    }

    /** Whether it asked for no further attempt. */
    public boolean settled() {
        return returned() || exit == Exit.GAVE_UP;
    }

    public HandlerRun ended(long at, Exit how, long wasCurrentAt) {
        return new HandlerRun(
                instance,
                timer,
                stage,
                eventId,
                dueAt,
                attempt,
                payload,
                sequence,
                used,
                beganAt,
                at,
                how,
                wasCurrentAt);
    }
}
