package io.github.sessiontimer.internal.model;

/**
 * One instance's right to deliver a countdown, until a time.
 *
 * @param hasNextStage whether that instance declares a stage after this one
 * @param begun whether the handler is known to have begun, so that it is a failure if the lease runs out
 * @param provisional whether the claim still has to be confirmed before a handler may see it. A call finds such a timer
 *     still waiting, and undoes the claim if it changes anything.
 */
public record Lease(String token, long endsAt, boolean hasNextStage, boolean begun, boolean provisional) {

    /** What a renewal records beside the lease's new end. */
    public enum Renewal {
        EXTEND,
        BEGIN,
        CONFIRM
    }

    public Lease renewed(long newEnd, Renewal renewal) {
        return new Lease(
                token,
                newEnd,
                hasNextStage,
                begun || renewal == Renewal.BEGIN,
                provisional && renewal != Renewal.CONFIRM);
    }
}
