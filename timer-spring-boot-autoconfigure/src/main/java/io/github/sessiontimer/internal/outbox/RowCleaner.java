package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxMark;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Deletes applied rows in batches, on a thread of its own, and then lets their marks expire. Whatever it drops is made
 * up for: the relay finds a row that is left, and the {@link MarkSweeper} a mark.
 */
final class RowCleaner implements AutoCloseable {

    private static final Log log = LogFactory.getLog(RowCleaner.class);

    /** Long enough to gather a batch from many commits. */
    private static final long GATHER_MILLIS = 25;

    private static final int MAX_WAITING = 50_000;

    private final OutboxTable table;
    private final TimerStore store;
    private final ScheduledExecutorService thread = OutboxThreads.named("cleaner");
    private final ReentrantLock deleting = new ReentrantLock();

    private Map<OutboxMark, Integer> shardsByMark = new LinkedHashMap<>();

    RowCleaner(OutboxTable table, TimerStore store) {
        this.table = table;
        this.store = store;
    }

    synchronized void add(int shard, OutboxMark mark) {
        if (shardsByMark.isEmpty()) {
            var unused = thread.schedule(this::flushQuietly, GATHER_MILLIS, TimeUnit.MILLISECONDS);
        }
        if (shardsByMark.size() < MAX_WAITING) {
            shardsByMark.put(mark, shard);
        }
    }

    /** Returns whether the relay, which is much faster than any commits, has to wait for the deletions. */
    synchronized boolean isBehind() {
        return shardsByMark.size() > MAX_WAITING / 10;
    }

    /** Deletes all that was added before this call. The calling thread must hold no connection. */
    void flush() {
        deleting.lock();
        try {
            Map<OutboxMark, Integer> taken = take();
            List<OutboxMark> marks = List.copyOf(taken.keySet());
            for (int from = 0; from < marks.size(); from += OutboxTable.PAGE) {
                List<OutboxMark> page = marks.subList(from, Math.min(marks.size(), from + OutboxTable.PAGE));
                table.delete(page);
                page.stream().collect(Collectors.groupingBy(taken::get)).forEach((shard, ofShard) -> {
                    var unused = new OutboxMarks(store.marks()).expireMarks(shard, ofShard);
                });
            }
        } finally {
            deleting.unlock();
        }
    }

    private synchronized Map<OutboxMark, Integer> take() {
        Map<OutboxMark, Integer> taken = shardsByMark;
        shardsByMark = new LinkedHashMap<>();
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
