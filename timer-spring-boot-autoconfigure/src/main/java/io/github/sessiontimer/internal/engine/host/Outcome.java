package io.github.sessiontimer.internal.engine.host;

/** How a delivery ended, once the store has confirmed it. */
public enum Outcome {
    HANDLED,
    RETRIED,
    DEAD,
    DROPPED,
    /** Snoozed by its handler, or postponed for being overdue. */
    POSTPONED,
    /** A stop or a restart came first. */
    SUPERSEDED,
    LEASE_LOST,
    /** A stage that counts from the start has failed, and has given way to the next. */
    GIVEN_UP;

    /** Returns why the store no longer has a delivery under our token, going by whether its lease has run out. */
    public static Outcome ofLoss(long leaseEndsAt, long now) {
        return now - leaseEndsAt >= 0 ? LEASE_LOST : SUPERSEDED;
    }
}
