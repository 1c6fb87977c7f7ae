package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.SessionTimerException;

/** Stops start-up for a mistake in the application's configuration or listeners, and says how to mend it. */
public final class SetupException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public SetupException(String problem, String fix) {
        super(problem + " " + fix);
        this.problem = problem;
        this.fix = fix;
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }
}
