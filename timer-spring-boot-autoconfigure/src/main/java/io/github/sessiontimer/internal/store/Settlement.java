package io.github.sessiontimer.internal.store;

/** How a delivery ends. A settlement whose lease is no longer held changes nothing. */
public sealed interface Settlement {

    Lease lease();

    /** Ends the timer. It counts as fired unless it was dropped. */
    record Finish(Lease lease, boolean fired) implements Settlement {}

    /** Goes on to the next stage. */
    record Advance(Lease lease, String stage, long delay) implements Settlement {}

    /** Gives the same stage a new deadline. A snooze is cut to the timer's lifetime; a postponement is not. */
    record Defer(Lease lease, long delay, boolean withinLifetime) implements Settlement {}

    /** Counts a failure, and has the same deadline delivered again after the delay. */
    record Retry(Lease lease, long delay) implements Settlement {}

    /** Makes a dead letter. */
    record Bury(Lease lease, String error) implements Settlement {}

    /** Undoes a claim whose handler never began. {@code fresh} is the claim's. */
    record Release(Lease lease, boolean fresh) implements Settlement {}
}
