package io.github.sessiontimer.recipes;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimersLostEvent;
import java.sql.Timestamp;
import java.time.Instant;
import javax.sql.DataSource;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;

@Service
class OrderTimerRebuild {
    private final SessionTimer unpaid;
    private final JdbcTemplate jdbc;

    OrderTimerRebuild(SessionTimerService timers, DataSource database) {
        this.unpaid = timers.timer("unpaid-order");
        this.jdbc = new JdbcTemplate(database);
    }

    @EventListener
    void rebuild(TimersLostEvent event) {
        // The margin covers the difference between two clocks, and a transaction that was slow to commit.
        Instant from = event.since().map(time -> time.minusSeconds(300)).orElse(Instant.EPOCH);
        jdbc.query(
                "SELECT id, pay_by, method FROM orders WHERE state = 'UNPAID' AND placed_at >= ?",
                row -> {
                    StartOptions options = StartOptions.defaults()
                            .deadline(row.getTimestamp("pay_by").toInstant())
                            .payload(new UnpaidOrders.Terms(row.getString("method")));
                    unpaid.start(row.getString("id"), options);
                },
                Timestamp.from(from));
    }
}
