package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.outbox.table.OutboxConnections;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.outbox.table.RowFormat;
import io.github.sessiontimer.internal.store.HandlerThread;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.springframework.context.SmartLifecycle;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The outbox in the application's database. Not final, so that the application's aspects can proxy it. */
public class JdbcOutbox implements Outbox, SmartLifecycle, AutoCloseable {

    private final Settings settings;
    private final Duration pollInterval;
    private final TimerStore store;
    private final OutboxTable table;
    private final Retention retention;
    private final RowCleaner cleaner;
    private final Relay relay;
    private final ClaimChecker checker;
    private final HeldClaims held;
    private final CommitHook.Parts hookParts;
    private final ShardHealth health;
    private final OwnThread ownThread;

    public JdbcOutbox(
            Settings settings,
            DataSource dataSource,
            TimerStore store,
            Calendars calendars,
            LongSupplier nanoTime,
            OutboxExecutors executors) {
        this.ownThread = new OwnThread(executors.onDemand());
        this.settings = settings;
        this.pollInterval = settings.outbox().pollInterval();
        this.store = store;
        this.table =
                new OutboxTable(new OutboxConnections(dataSource), settings.namespace(), settings.outbox(), nanoTime);
        this.health = new ShardHealth(store);
        this.retention = new Retention(table, store, settings.outbox().retention());
        this.cleaner = new RowCleaner(retention, store, executors.background("cleaner"));
        RowApplier applier = new RowApplier(table, store, settings, calendars, health, cleaner, retention);
        this.relay = new Relay(table, store, health, applier, cleaner, retention, executors.background("relay"));
        this.checker = new ClaimChecker(applier, executors.background("claims"));
        this.held = new HeldClaims(store, nanoTime);
        this.hookParts = new CommitHook.Parts(
                table.connections(), applier, new SharedReads(), health, relay, settings.commandTimeout());
    }

    /** Only now does it connect: a context is also refreshed without its servers, for CDS, CRaC and AOT. */
    private void open() {
        table.open();
        // So that the first calls are timed by the store's clock. The first reading waits to connect, and is rough.
        health.checkAll();
        if (!health.areAllSilent()) {
            health.checkAll();
        }
        relay.runBetweenPasses(relay::restoreQuietly);
    }

    @Override
    public void add(String sessionId, List<Command<?>> commands) {
        requireWritableTransaction();
        if (commands.isEmpty()) {
            return;
        }
        if (!table.isOpen()) {
            // A bean has called while it is being created, or from an earlier phase of the start.
            ownThread.run(this::open);
        }
        int shard = store.shardOf(sessionId);
        long key = table.keyOf(sessionId);
        byte[] steps = RowFormat.encode(commands, HandlerThread.tokenFor(sessionId));
        table.insert(key, sessionId, store.clock().latestTime(shard), steps);
        CommitHook.ofTransaction(hookParts).add(key, shard);
    }

    @Override
    public void erase(String sessionId, List<Command<?>> erasures) {
        ownThread.run(() -> {
            if (!table.isOpen()) {
                open();
            }
            byte[] steps = RowFormat.encode(erasures);
            // In this order, a row that moves on meanwhile is not missed.
            table.replaceSteps(sessionId, steps);
            if (table.applied().exist()) {
                table.applied().replaceSteps(sessionId, steps);
            }
        });
    }

    private void requireWritableTransaction() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            throw new IllegalStateException("applyInTransaction() needs a transaction, and this thread has none that is"
                    + " still open. Call it within @Transactional or a TransactionTemplate, or use apply().");
        }
        if (TransactionSynchronizationManager.isCurrentTransactionReadOnly()) {
            throw new IllegalStateException("applyInTransaction() writes a row, but the transaction is read-only."
                    + " Make it writable, or use applyAfterCommit().");
        }
        if (!table.connections().bound().isInTransaction()) {
            throw new IllegalStateException(
                    "applyInTransaction() writes to the outbox's DataSource, but the transaction"
                            + " is on another resource. Use that DataSource's JDBC or JPA transaction manager, or mark the"
                            + " transaction's DataSource with @SessionTimerDataSource.");
        }
    }

    @Override
    public TimerStore guard(TimerStore unguarded) {
        return new ClaimGate(unguarded, table, checker, held, retention, relay);
    }

    public OutboxAdmin admin() {
        return new OutboxAdmin(table, store, relay, cleaner, ownThread);
    }

    /** A context that was prepared ahead of time has this bean even if the outbox has since been turned off. */
    @Override
    public void start() {
        if (!settings.outbox().enabled()) {
            return;
        }
        ownThread.run(this::open);
        relay.start(pollInterval);
    }

    @Override
    public void stop() {
        relay.stop();
        held.releaseAll(settings.commandTimeout());
        relay.awaitRest();
    }

    @Override
    public boolean isRunning() {
        return relay.isRunning();
    }

    /** It stops after the engine and the web server, and before the connection pools. */
    @Override
    public int getPhase() {
        return DEFAULT_PHASE / 2;
    }

    @Override
    public void close() {
        relay.close();
        checker.close();
        cleaner.close();
        ownThread.close();
    }
}
