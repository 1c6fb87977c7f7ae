package io.github.sessiontimer.internal.transaction;

import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;

/** Where {@code applyInTransaction()} puts a change. It names no JDBC type, so a host without a database can load it. */
public interface Outbox {

    Outbox OFF = (sessionId, commands) -> {
        throw new IllegalStateException("applyInTransaction() needs the outbox, which is off. Set"
                + " session-timer.outbox.enabled to true, or use applyAfterCommit(), which a crash can lose.");
    };

    /** Writes the change in the thread's transaction. */
    void add(String sessionId, List<Command<?>> commands);

    /**
     * Puts these erasures in place of all that the session's rows hold. Deleting the rows would not do: a store that goes
     * back to before a stop among them would deliver that timer.
     */
    default void erase(String sessionId, List<Command<?>> erasures) {}

    /** Returns the store as the engine is to see it: its claims come after the changes that were committed before them. */
    default TimerStore guard(TimerStore store) {
        return store;
    }
}
