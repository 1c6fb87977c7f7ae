package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;

/** What the gauges, the endpoint and the test kit do with the outbox. Each method waits for the database. */
public final class OutboxAdmin {

    private final OutboxTable table;
    private final TimerStore store;
    private final Relay relay;
    private final RowCleaner cleaner;
    private final OwnThread thread;

    OutboxAdmin(OutboxTable table, TimerStore store, Relay relay, RowCleaner cleaner, OwnThread thread) {
        this.table = table;
        this.store = store;
        this.relay = relay;
        this.cleaner = cleaner;
        this.thread = thread;
    }

    public OutboxStatus status() {
        OutboxTable.Totals totals = thread.call(() -> table.totals(relay.range()));
        long age = totals.rows() == 0 ? 0 : Math.max(0, store.clock().latestTime(0) - totals.oldestCall());
        return new OutboxStatus(totals.rows(), totals.failed(), Micros.toDuration(age));
    }

    /** Returns the oldest rows that cannot be applied. */
    public List<OutboxRow> failed(int limit) {
        return thread.call(() -> table.failed(limit));
    }

    /** Deletes a row that cannot be applied, and returns false if there is no such row. Its session then goes on. */
    public boolean discard(long rowId) {
        boolean deleted = thread.call(() -> table.deleteFailed(rowId));
        if (deleted) {
            relay.wake();
        }
        return deleted;
    }

    /** Deletes every row, applied or not. It runs on the relay's thread, so that no pass has a copy of one afterwards. */
    public void clear() {
        relay.runBetweenPasses(() -> {
            cleaner.flush();
            table.deleteAll();
            if (table.applied().exist()) {
                table.applied().latestStates().forEach(table.applied()::forget);
            }
        });
    }
}
