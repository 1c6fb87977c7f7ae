package io.github.sessiontimer.benchmarks.soak.check;

/** What a history holds, counted without judging it. */
public enum Tally {
    /** The starts that answered {@code STARTED} or {@code RESTARTED}. */
    TIMERS("Timers started"),
    STOPPED("Answered `STOPPED`"),
    STALE("Late or repeated messages, answered `STALE`"),
    PAUSED("Pauses"),
    OWN_STAGES("Timers started with stages of their own, or skipped ones"),
    MOVED("Calls of `reschedule` and `fireNow` that returned true"),
    NOT_MOVED("Calls of `reschedule` and `fireNow` that returned false"),
    UNANSWERED_STEPS("Pauses, resumes and reschedules in a `change`"),
    DELIVERIES("Deliveries"),
    SECOND_STAGES("Deliveries of a second stage"),
    STOPPED_BY_HANDLER("Timers whose handler stops them"),
    DEAD_LETTERS("Deliveries that asked for a dead letter"),
    CALLS("Calls"),
    CHANGES("Calls that were a `change` of two timers"),
    REFUSED("Calls that failed without effect"),
    IN_DOUBT("Calls in doubt");

    private final String label;

    Tally(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
