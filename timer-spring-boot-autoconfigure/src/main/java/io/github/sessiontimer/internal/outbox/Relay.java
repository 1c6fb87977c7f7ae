package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.outbox.table.OutboxTable.Position;
import io.github.sessiontimer.internal.outbox.table.OutboxTable.Range;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rows that their commits have left behind, in a pass over the table at each poll interval.
 *
 * <p>Rows have no owner, so those of a dead instance need no handing over. {@link PassStart} says where a pass
 * begins. A page only names sessions: their rows are then read afresh, which finds a predecessor that committed behind
 * the pass.
 */
final class Relay implements AutoCloseable {

    private static final Log log = LogFactory.getLog(Relay.class);

    /** How soon another instance goes on with a backlog if this one dies. */
    private static final Duration TURN = Duration.ofSeconds(3);

    private static final int PASSES_PER_SWEEP = 10;

    private final OutboxTable table;
    private final TimerStore store;
    private final ShardHealth health;
    private final RowApplier applier;
    private final RowCleaner cleaner;
    private final Retention retention;
    private final MarkSweeper sweeper;
    private final PassStart start;
    private final ScheduledExecutorService thread;
    private final AtomicBoolean woken = new AtomicBoolean();

    private @Nullable Future<?> passes;
    private long passCount;
    private long turnEnds;
    private boolean failing;
    private boolean purging;

    Relay(
            OutboxTable table,
            TimerStore store,
            ShardHealth health,
            RowApplier applier,
            RowCleaner cleaner,
            Retention retention,
            ScheduledExecutorService thread) {
        this.thread = thread;
        this.table = table;
        this.store = store;
        this.health = health;
        this.applier = applier;
        this.cleaner = cleaner;
        this.sweeper = new MarkSweeper(table, store, retention);
        this.retention = retention;
        this.start = new PassStart(table);
    }

    synchronized void start(Duration pollInterval) {
        passes = thread.scheduleWithFixedDelay(() -> run(true), 0, pollInterval.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** A pass that is under way ends after its page. */
    synchronized void stop() {
        Future<?> scheduled = passes;
        passes = null;
        if (scheduled != null) {
            scheduled.cancel(false);
        }
    }

    synchronized boolean isRunning() {
        return passes != null;
    }

    /** Has a pass begin now, or after the one that is under way. */
    void wake() {
        if (!woken.getAndSet(true)) {
            thread.execute(() -> run(false));
        }
    }

    /** Returns where the rows lie. One that committed late may be missing until a pass has found it. */
    Range range() {
        return start.current();
    }

    /** Waits a moment for the last pass and deletions, so that a stopped context holds no connection. */
    void awaitRest() {
        CompletableFuture.runAsync(cleaner::flush, thread)
                .orTimeout(1, TimeUnit.SECONDS)
                .exceptionally(leftToTheNextRelay -> null)
                .join();
    }

    /** Runs a task between two passes, and waits for it. */
    void runBetweenPasses(Runnable task) {
        CompletableFuture.runAsync(task, thread).join();
    }

    private void run(boolean isPoll) {
        woken.set(false);
        if (!isRunning()) {
            return;
        }
        try {
            health.checkAll();
            restore();
            pass(isPoll);
            if (purging || passCount % PASSES_PER_SWEEP == 0) {
                purging = retention.purge(health);
            }
            if (passCount++ % PASSES_PER_SWEEP == 0) {
                IntStream.range(0, store.shards())
                        .filter(shard -> isRunning() && !health.isSilent(shard))
                        .forEach(sweeper::sweep);
            }
            if (failing) {
                log.info("The outbox's relay works again.");
            }
            failing = false;
        } catch (RuntimeException | Error e) {
            if (!failing && isRunning()) {
                log.warn("The outbox's relay has failed, and tries again at each poll interval. Its rows are kept.", e);
            }
            failing = true;
        }
    }

    /** Restores at start-up, so that the first commits are applied at once. A failure is left to the first pass. */
    void restoreQuietly() {
        try {
            restore();
        } catch (RuntimeException e) {
            log.debug("The outbox's kept rows were not compared with Redis. The relay will try again.", e);
        }
    }

    private void restore() {
        if (retention.restore(health, cleaner::flush)) {
            start.reset();
        }
    }

    private void pass(boolean isPoll) {
        Range range = isPoll ? start.ofNextPoll() : start.current();
        List<Position> waiting = new ArrayList<>(relay(range.earlier()));
        long lastId = range.afterId();
        OutboxTable.Page lastPage = null;
        while (lastPage == null && isRunning() && !health.areAllSilent()) {
            OutboxTable.Page page = table.positionsAfter(lastId);
            if (page.positions().size() < OutboxTable.PAGE) {
                lastPage = page;
            } else if (takeTurn(TURN)) {
                lastId = page.positions().get(OutboxTable.PAGE - 1).id();
            } else {
                break;
            }
            List<Position> left = relay(page.positions());
            if (waiting.size() < OutboxTable.PAGE) {
                waiting.addAll(left);
            }
        }
        // Here a database that refuses deletions gets reported.
        cleaner.flush();
        if (turnEnds != 0) {
            takeTurn(Duration.ZERO);
            turnEnds = 0;
        }
        if (isPoll && lastPage != null) {
            start.pollEnded(range, lastPage.took(), waiting);
        }
    }

    /** Keeps all other instances from working through the same backlog. Without the first shard, each does. */
    private boolean takeTurn(Duration span) {
        if (health.isSilent(0)) {
            return true;
        }
        turnEnds = new OutboxMarks(store.marks())
                .takeRelayTurn(table.identity(), turnEnds, span)
                .join();
        return turnEnds != 0;
    }

    /** Returns the rows whose sessions still have one to apply. */
    private List<Position> relay(List<Position> rows) {
        Collection<Long> keys = rows.stream().map(Position::sessionKey).toList();
        Set<Long> waiting = new HashSet<>(keys);
        while (!keys.isEmpty() && isRunning()) {
            RowApplier.Remainder remainder = applier.apply(keys);
            remainder.failed.forEach(this::report);
            keys.forEach(waiting::remove);
            waiting.addAll(remainder.waiting);
            keys = remainder.cutShort;
            if (!keys.isEmpty() || cleaner.isBehind()) {
                cleaner.flush();
            }
        }
        return rows.stream().filter(row -> waiting.contains(row.sessionKey())).toList();
    }

    private void report(OutboxRow row, String reason) {
        if (row.error() == null) {
            table.setError(row.mark(), reason);
            log.error(
                    ("Row %d of session_timer_outbox cannot be applied, and holds up the later changes and the timeouts"
                                    + " of its session. It is tried again until it is discarded. %s")
                            .formatted(row.mark().id(), reason));
        }
    }

    @Override
    public void close() {
        stop();
        thread.shutdownNow();
    }
}
