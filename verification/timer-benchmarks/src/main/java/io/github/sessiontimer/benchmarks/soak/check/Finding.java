package io.github.sessiontimer.benchmarks.soak.check;

/** What the checker counts: broken promises, then what the promises allow. */
public enum Finding {
    LOST("Lost", true),
    EARLY("Early", true),
    LATE("Later than the bound", true),
    AFTER_STOP("Running, begun or current after a stop", true),
    REVIVED("Stopped or fired, and revived by `reschedule` or `fireNow`", true),
    WHILE_PAUSED("Begun while paused or suspended", true),
    UNEXPLAINED_REPEAT("Repeats that nothing explains", true),
    UNEXPLAINED_ATTEMPT("Attempts that were counted and not made, with no fault to explain it", true),
    WRONG_EVENT("Wrong `eventId`, payload, occurrence or time used", true),
    NEVER_STARTED("Delivered, though no start took effect", true),
    WRONG_ORDER("Late or repeated messages misjudged", true),
    HALF_CHANGE("Changes applied in part", true),
    WRONG_ANSWER("Wrong answers and unexpected errors", true),
    STORED_DATA("Sessions that are left in Redis at the end", true),

    LATE_STOP_AFTER_FIRING("Timers that a late stop set going after an earlier one had fired", false),
    OCCURRENCES_LEFT_OUT("Times that missed occurrences were left out for the latest", false),
    REPEAT_AFTER_FAULT("Repeats after a fault", false),
    REPEAT_AFTER_EXCEPTION("Retries after a handler's exception", false),
    REPEAT_AFTER_SHUTDOWN("Repeats of a handler that a shutdown interrupted", false),
    OUTLASTED_FROZEN("Handlers that outlasted a stop or pause: instance frozen past its lease", false),
    OUTLASTED_CUT_OFF("Handlers that outlasted a stop: instance without Redis past its lease", false),
    OUTLASTED_REPLACED("Handlers that outlasted a stop: of an earlier timer, already restarted or `FIRING`", false);

    private final String label;
    private final boolean violation;

    Finding(String label, boolean violation) {
        this.label = label;
        this.violation = violation;
    }

    public String label() {
        return label;
    }

    public boolean isViolation() {
        return violation;
    }
}
