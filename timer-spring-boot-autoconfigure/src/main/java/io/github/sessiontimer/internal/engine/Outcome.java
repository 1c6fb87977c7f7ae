package io.github.sessiontimer.internal.engine;

/** How a delivery ended, once the store has confirmed it. */
public enum Outcome {
    HANDLED,
    RETRIED,
    DEAD,
    DROPPED,
    /** Snoozed by its handler, or postponed for being overdue. */
    POSTPONED,
    /** A stop or a new start came first. */
    SUPERSEDED,
    LEASE_LOST
}
