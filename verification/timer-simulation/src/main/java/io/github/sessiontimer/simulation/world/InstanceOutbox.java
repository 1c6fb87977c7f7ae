package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.outbox.JdbcOutbox;
import io.github.sessiontimer.internal.outbox.OutboxExecutors;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.simulation.check.Call;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One instance's real outbox, whose threads are tasks of its process. */
public final class InstanceOutbox implements OutboxExecutors {

    final JdbcOutbox outbox;
    private final World world;
    private final Jvm jvm;
    private final Connection connection;
    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;
    private boolean startsOrStops;

    InstanceOutbox(World world, Jvm jvm, Connection connection, TimerStore store, Calendars calendars) {
        DataSource dataSource = world.database.dataSourceOf(jvm);
        this.world = world;
        this.jvm = jvm;
        this.connection = connection;
        this.transactions = new TransactionTemplate(new DataSourceTransactionManager(dataSource));
        this.jdbc = new JdbcTemplate(dataSource);
        this.outbox = new JdbcOutbox(world.settings, dataSource, store, calendars, jvm::nanoTime, this);
    }

    /** Both wait for the relay's thread. */
    void startOrStop(Consumer<JdbcOutbox> step) {
        startsOrStops = true;
        connection.runWaiting(() -> step.accept(outbox));
        startsOrStops = false;
    }

    /** Writes the change in a transaction of its own. */
    public void write(String session, Call call, SessionChange change, boolean commits) {
        connection.runWaiting(() -> transactions.executeWithoutResult(transaction -> {
            change.applyInTransaction();
            if (commits) {
                long id = jdbc.queryForObject("SELECT MAX(id) FROM session_timer_outbox", Long.class);
                world.database.commits(id, session, call, world.shardOf(session).now());
            } else {
                transaction.setRollbackOnly();
            }
        }));
    }

    public long rowsLeft() {
        return outbox.admin().status().pending();
    }

    /** A check of claims has a limit in real time, and so must end at once. */
    @Override
    public ScheduledExecutorService background(String role) {
        return new TaskThread(jvm, connection, () -> startsOrStops || role.equals("claims"));
    }

    @Override
    public ExecutorService onDemand() {
        return new TaskThread(jvm, connection, () -> true);
    }
}
