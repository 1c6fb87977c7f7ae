package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import org.jspecify.annotations.Nullable;

/**
 * Says why timers cannot work on this Redis as it is set up, and what to change. Callers get it as the cause of a plain
 * {@link SessionTimerException}, and a start-up that fails shows it as a failure analysis.
 */
public final class RedisSetupException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    private RedisSetupException(String problem, String fix, @Nullable Throwable cause) {
        super(problem, cause);
        this.problem = problem;
        this.fix = fix;
    }

    /** Returns the exception to throw at a caller. */
    public static SessionTimerException failure(String problem, String fix, @Nullable Throwable cause) {
        return new SessionTimerException(problem + " " + fix, new RedisSetupException(problem, fix, cause));
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }
}
