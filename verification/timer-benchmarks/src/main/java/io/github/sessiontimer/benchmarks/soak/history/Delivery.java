package io.github.sessiontimer.benchmarks.soak.history;

/**
 * One run of the handler.
 *
 * @param endedAt for one that was cut off, when its instance was killed; {@link History#NEVER} if nobody did that
 * @param currentAt when the handler asked {@code isCurrent()}, if it asked and was told yes; otherwise 0
 */
public record Delivery(
        String instance,
        String eventId,
        long dueAt,
        int attempt,
        String payload,
        long beganAt,
        long endedAt,
        Ending ending,
        long currentAt) {

    public enum Ending {
        RETURNED,
        THREW,
        CUT_OFF
    }

    Delivery ended(long at, Ending how, long wasCurrentAt) {
        return new Delivery(instance, eventId, dueAt, attempt, payload, beganAt, at, how, wasCurrentAt);
    }
}
