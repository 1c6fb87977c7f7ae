package io.github.sessiontimer.benchmarks.soak.check;

/** What the checker counts: broken promises first, and then what the promises allow for. */
public enum Finding {
    LOST("Lost", true),
    EARLY("Early", true),
    AFTER_STOP("Running, begun or current after a stop", true),
    UNEXPLAINED_REPEAT("Repeats that nothing explains", true),
    WRONG_EVENT("Wrong `eventId` or payload", true),
    NEVER_STARTED("Delivered, though no start took effect", true),
    WRONG_ANSWER("Wrong answers and unexpected errors", true),

    REPEAT_AFTER_FAULT("Repeats after a fault", false),
    REPEAT_AFTER_EXCEPTION("Retries after a handler's exception", false),
    OUTLASTED_FROZEN("Handlers that outlasted a stop: instance frozen past its lease", false),
    OUTLASTED_CUT_OFF("Handlers that outlasted a stop: instance without Redis past its lease", false),
    OUTLASTED_REPLACED("Handlers that outlasted a stop: of an earlier timer, already replaced or `FIRING`", false);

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
