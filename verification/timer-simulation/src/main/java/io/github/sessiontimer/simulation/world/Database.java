package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.simulation.check.Call;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** H2 in memory, and what the application has committed to the outbox in it. */
public final class Database implements AutoCloseable {

    private static final AtomicLong NAMES = new AtomicLong();

    /** A committed change, with its place among those of its session. */
    static final class Row {
        final Call call;
        final int place;
        final long calledAt;
        boolean wasApplied;

        Row(Call call, int place, long calledAt) {
            this.call = call;
            this.place = place;
            this.calledAt = calledAt;
        }
    }

    private final JdbcConnectionPool pool = JdbcConnectionPool.create(
            "jdbc:h2:mem:simulation" + NAMES.incrementAndGet() + ";QUERY_CACHE_SIZE=200", "", "");
    private final Scheduler scheduler;
    private final Map<Long, Row> rows = new HashMap<>();
    private final Map<String, Integer> committed = new HashMap<>();
    private long awayUntil;

    Database(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    DataSource dataSourceOf(Jvm jvm) {
        return new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                if (isAway() || jvm.hasEnded()) {
                    throw new SQLException("The simulated database does not answer.", "08001");
                }
                return super.getConnection();
            }
        };
    }

    public void goAwayUntil(long time) {
        awayUntil = Math.max(awayUntil, time);
    }

    public boolean isAway() {
        return scheduler.now() < awayUntil;
    }

    void commits(long id, String session, Call call, long calledAt) {
        rows.put(id, new Row(call, committed.merge(session, 1, Integer::sum), calledAt));
    }

    Row rowOf(Mark mark) {
        return rows.get(Long.valueOf(mark.name().substring(0, mark.name().indexOf(' '))));
    }

    /** Returns how many rows each session has committed. */
    public Map<String, Integer> committed() {
        return committed;
    }

    @Override
    public void close() {
        pool.dispose();
    }
}
