package io.github.sessiontimer.internal.model;

/** What became of a delivery that has ended. */
public enum Settled {
    HANDLED,
    RETRIED,
    DEAD,
    DROPPED,
    /** Snoozed by its handler, or postponed for being overdue. */
    POSTPONED,
    /** A stage that counts from the start has failed, and has given way to the next. */
    GIVEN_UP,
    RELEASED,
    /** It was no longer held under its token, and nothing has changed. */
    NOT_HELD
}
