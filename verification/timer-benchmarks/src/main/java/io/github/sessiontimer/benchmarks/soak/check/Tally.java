package io.github.sessiontimer.benchmarks.soak.check;

/** What a history holds, counted without judging it. */
public enum Tally {
    /** The starts that answered {@code STARTED} or {@code RESTARTED}. */
    TIMERS("Timers started"),
    STOPPED("Answered `STOPPED`"),
    STALE("Late or repeated messages, answered `STALE`"),
    PAUSED("Pauses"),
    OWN_STAGES("Timers started with stages of their own, or skipped ones"),
    BACKDATED("Timers started in the past, or with time used"),
    IN_OPEN_TIME("Timers with business hours"),
    SUSPENSIONS("Suspensions of a group"),
    NOISY("Timers of that group"),
    MOVED("Calls of `reschedule` and `fireNow` that returned true"),
    NOT_MOVED("Calls of `reschedule` and `fireNow` that returned false"),
    UNANSWERED_STEPS("Pauses, resumes and reschedules in a `change`"),
    DELIVERIES("Deliveries"),
    SECOND_STAGES("Deliveries of a second stage"),
    OCCURRENCES("Deliveries of a stage that repeats"),
    WEBHOOKS("Deliveries as a webhook"),
    STOPPED_BY_HANDLER("Timers whose handler stops them"),
    DEAD_LETTERS("Deliveries that asked for a dead letter"),
    CALLS("Calls"),
    SERVED("Calls that the timer server answered"),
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
