package io.github.sessiontimer;

import java.time.Duration;
import java.util.Map;

/**
 * Starts and stops of one session's timers, applied in the order given, in one atomic step. Not safe for use by several
 * threads.
 */
public interface SessionChange {

    /** Adds a start of the named timer. */
    SessionChange start(String timer);

    /** Adds a start of the named timer with a timeout of its own. */
    SessionChange start(String timer, Duration timeout);

    /** Adds a start of the named timer with options. */
    SessionChange start(String timer, StartOptions options);

    /** Adds a stop of the named timer. */
    SessionChange stop(String timer);

    /**
     * Adds a stop of every declared timer. It counts as one step, however many timers there are. A stop wins over a
     * start with the same {@link #sequence} number, so a start that follows in a numbered change needs a higher number
     * of its own.
     *
     * @throws UnsupportedOperationException only from an implementation of your own that does not override this method
     */
    default SessionChange stopAll() {
        throw new UnsupportedOperationException(
                getClass().getName() + " does not implement stopAll(). Override it, or stop each timer by name.");
    }

    /** Gives the message's number to every start and stop of this change that has none of its own. */
    SessionChange sequence(long sequence);

    /** Applies the change now. */
    Result apply();

    /**
     * Applies the change once the current transaction has committed, and not at all if it rolls back. Without a
     * transaction it applies at once. Redis takes no part in the transaction: a crash or an outage just after the
     * commit loses the change. If the change fails, the transaction's other after-commit callbacks still run, and then
     * the caller of the commit gets the exception.
     */
    void applyAfterCommit();

    /**
     * What a change did.
     *
     * @param starts the result of each start, by timer name
     * @param stops the result of each stop, by timer name
     */
    record Result(Map<String, StartResult> starts, Map<String, StopResult> stops) {}
}
