package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxMark;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Takes applied rows out of the table in batches, on a thread of its own, and then lets their marks expire. Whatever it drops is made
 * up for: the relay finds a row that is left, and the {@link MarkSweeper} a mark.
 */
final class RowCleaner implements AutoCloseable {

    private static final Log log = LogFactory.getLog(RowCleaner.class);

    /** Long enough to gather a batch from many commits. */
    private static final long GATHER_MILLIS = 50;

    private static final int MAX_WAITING = 50_000;

    /** Where and how a row was applied. See {@link Retention#retire}. */
    record Applied(int shard, OptionalLong generation, boolean beganTimers) {}

    private final Retention retention;
    private final TimerStore store;
    private final ScheduledExecutorService thread;
    private final ReentrantLock deleting = new ReentrantLock();

    private Map<OutboxMark, Applied> waiting = new LinkedHashMap<>();

    RowCleaner(Retention retention, TimerStore store, ScheduledExecutorService thread) {
        this.thread = thread;
        this.retention = retention;
        this.store = store;
    }

    synchronized void add(OutboxMark mark, Applied applied) {
        if (waiting.isEmpty()) {
            var unused = thread.schedule(this::flushQuietly, GATHER_MILLIS, TimeUnit.MILLISECONDS);
        }
        if (waiting.size() < MAX_WAITING) {
            // A repeat does not know what the first application did.
            waiting.merge(
                    mark,
                    applied,
                    (first, repeat) ->
                            first.generation().equals(repeat.generation()) && first.beganTimers() ? first : repeat);
        }
    }

    /** Returns whether the relay, which is much faster than any commits, has to wait for the deletions. */
    synchronized boolean isBehind() {
        return waiting.size() > MAX_WAITING / 10;
    }

    /** Deletes all that was added before this call. The calling thread must hold no connection. */
    void flush() {
        deleting.lock();
        try {
            Map<Applied, List<OutboxMark>> groups = new LinkedHashMap<>();
            take().forEach((mark, applied) ->
                    groups.computeIfAbsent(applied, first -> new ArrayList<>()).add(mark));
            groups.forEach(this::retire);
        } finally {
            deleting.unlock();
        }
    }

    private void retire(Applied applied, List<OutboxMark> marks) {
        for (int from = 0; from < marks.size(); from += OutboxTable.PAGE) {
            List<OutboxMark> page = marks.subList(from, Math.min(marks.size(), from + OutboxTable.PAGE));
            if (retention.retire(page, applied.shard(), applied.generation(), applied.beganTimers())) {
                var unused = new OutboxMarks(store.marks()).expireMarks(applied.shard(), page);
            }
        }
    }

    private synchronized Map<OutboxMark, Applied> take() {
        Map<OutboxMark, Applied> taken = waiting;
        waiting = new LinkedHashMap<>();
        return taken;
    }

    private void flushQuietly() {
        try {
            flush();
        } catch (RuntimeException e) {
            log.debug("Applied rows of the outbox were not deleted. The relay will try again.", e);
        }
    }

    /** Waits a moment for the last deletions, but not for a database that is away. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(1, TimeUnit.SECONDS)) {
                thread.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
