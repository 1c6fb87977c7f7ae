package io.github.sessiontimer.internal.outbox.table;

import io.github.sessiontimer.SessionTimerException;
import java.sql.SQLException;

/** The database has failed one of the outbox's own statements. */
public final class OutboxDatabaseException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    OutboxDatabaseException(SQLException cause) {
        super("The table session_timer_outbox cannot be used: " + cause.getMessage(), cause);
    }
}
