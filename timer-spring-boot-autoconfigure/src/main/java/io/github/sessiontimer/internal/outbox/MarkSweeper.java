package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxMark;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;
import java.util.Set;

/** Finds the marks whose rows were deleted by an instance that then died, or by hand, and lets them expire. */
record MarkSweeper(OutboxTable table, TimerStore store, Retention retention) {

    /** A mark that it passes over, because others have expired meanwhile, is found by the next sweep. */
    void sweep(int shard) {
        int kept = 0;
        List<OutboxMark> marks;
        do {
            marks = new OutboxMarks(store.marks())
                    .list(shard, table.identity(), kept, OutboxTable.PAGE)
                    .join();
            if (!retention.isRestored(shard)) {
                // The rows of these marks may be about to return.
                return;
            }
            Set<OutboxMark> existing = marks.isEmpty() ? Set.of() : table.existing(marks);
            List<OutboxMark> gone =
                    marks.stream().filter(mark -> !existing.contains(mark)).toList();
            if (!gone.isEmpty()) {
                new OutboxMarks(store.marks()).expireMarks(shard, gone).join();
            }
            kept += marks.size() - gone.size();
        } while (marks.size() == OutboxTable.PAGE);
    }
}
