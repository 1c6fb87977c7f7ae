package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OutboxMark;
import io.github.sessiontimer.internal.store.OutboxStore;
import io.github.sessiontimer.internal.store.RowCopy;
import io.github.sessiontimer.internal.store.SkippedRowException;
import io.github.sessiontimer.internal.store.TimerDefinition;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** The outbox's part of the store in memory, as in lib/outbox-rows.lua and the outbox's commands. */
final class MemoryOutboxStore implements OutboxStore {

    /** Runs a step under the store's lock, at one reading of its clock. */
    interface Atomically {
        <T> CompletableFuture<T> run(Function<Long, T> step);
    }

    private final Atomically atomically;
    private final Function<TimerDefinition, TimerTable> tables;
    private final Map<OutboxMark, Long> tablesByMark = new LinkedHashMap<>();

    /** In the order of their expiry. */
    private final Map<OutboxMark, Long> expiries = new LinkedHashMap<>();

    MemoryOutboxStore(Atomically atomically, Function<TimerDefinition, TimerTable> tables) {
        this.atomically = atomically;
        this.tables = tables;
    }

    /** Runs the call of a row and marks the row, or throws a {@link SkippedRowException}. Needs the store's lock. */
    List<Object> applyOnce(RowCopy row, long now, MemoryCall call) {
        boolean repeated = tablesByMark.containsKey(row.mark()) || expiries.containsKey(row.mark());
        if (repeated || now > row.freshUntil()) {
            throw new SkippedRowException(repeated);
        }
        List<Object> results = call.apply();
        tablesByMark.put(row.mark(), row.table());
        return results;
    }

    @Override
    public int shardOf(String sessionId) {
        return 0;
    }

    @Override
    public long[] earliestTimes() {
        return new long[] {latestTime(0)};
    }

    @Override
    public long latestTime(int shard) {
        return atomically.run(now -> now).join();
    }

    @Override
    public CompletableFuture<Void> readClock(int shard) {
        return CompletableFuture.allOf();
    }

    @Override
    public CompletableFuture<Set<String>> admit(
            TimerDefinition timer, int shard, String token, List<String> sessionIds) {
        String provisional = token + PROVISIONAL;
        return atomically.run(now -> {
            TimerTable table = tables.apply(timer);
            Set<String> lost = new HashSet<>();
            for (String sessionId : sessionIds) {
                Entry entry = table.take(sessionId, now);
                if (provisional.equals(entry.token)) {
                    entry.token = token;
                } else {
                    lost.add(sessionId);
                }
                table.put(entry, now);
            }
            if (provisional.equals(table.turn)) {
                table.turn = lost.isEmpty() ? token : null;
            }
            return lost;
        });
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        return CompletableFuture.allOf(
                atomically.run(now -> tables.apply(timer).pacedUntil -= claims * 1e6 / timer.maxRate()));
    }

    @Override
    public CompletableFuture<List<OutboxMark>> marks(int shard, long table, int offset, int limit) {
        return atomically.run(now -> tablesByMark.entrySet().stream()
                .filter(mark -> mark.getValue() == table)
                .map(Map.Entry::getKey)
                .skip(offset)
                .limit(limit)
                .toList());
    }

    @Override
    public CompletableFuture<Void> expireMarks(int shard, List<OutboxMark> marks) {
        return CompletableFuture.allOf(atomically.run(now -> {
            for (Iterator<Long> oldest = expiries.values().iterator(); oldest.hasNext() && oldest.next() <= now; ) {
                oldest.remove();
            }
            for (OutboxMark mark : marks) {
                tablesByMark.remove(mark);
                expiries.putIfAbsent(mark, now + Micros.of(MARK_OUTLIVES_ROW));
            }
            return marks;
        }));
    }

    /** No other instance shares this store. */
    @Override
    public CompletableFuture<Long> takeRelayTurn(long table, long heldUntil, Duration span) {
        return atomically.run(now -> now + Micros.of(span));
    }
}
