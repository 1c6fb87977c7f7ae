package io.github.sessiontimer.compatibility;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** The calls of a {@link TimerHost} that the first release does not have. */
@Profile(LaterFeatures.PROFILE)
record LaterFeatures(
        SessionTimerService timers, SessionTimerAdmin admin, JdbcTemplate jdbc, TransactionTemplate transactions) {

    static final String PROFILE = "later-features";

    long countInGroup(String timer, String group, TimerStatus.State state) {
        return admin.count(TimerQuery.of(timer).state(state).group(group));
    }

    List<String> history(String sessionId) {
        return admin.history(sessionId).stream().map(Object::toString).toList();
    }

    /** While the table {@code pinned} refers to a row of the outbox, that row cannot be deleted. */
    void startInTransaction(String timer, String sessionId, boolean pinsRow) {
        jdbc.execute("create table if not exists pinned (id bigint references session_timer_outbox (id))");
        transactions.executeWithoutResult(transaction -> {
            timers.change(sessionId).start(timer, Duration.ZERO).applyInTransaction();
            if (pinsRow) {
                jdbc.update("insert into pinned select id from session_timer_outbox");
            }
        });
    }

    /** Lets the pinned rows go, and returns how many rows there are. */
    int outboxRows() {
        jdbc.execute("drop table if exists pinned");
        return jdbc.queryForList("select id from session_timer_outbox").size();
    }
}
