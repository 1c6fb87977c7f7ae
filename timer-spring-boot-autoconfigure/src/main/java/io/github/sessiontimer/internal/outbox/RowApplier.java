package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import io.github.sessiontimer.internal.store.TimerStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * Applies the waiting rows of some sessions. The commit, the relay and the check of claims all come through here, and
 * may do so at once for the same rows: the store takes each row once.
 *
 * <p>It always reads a session's rows from the table, even just after their commit. That finds the earlier rows that
 * must go first, and it is the only proof of a commit: a savepoint may have been rolled back behind Spring's back, and
 * PostgreSQL turns the commit of a failed transaction into a silent rollback.
 */
final class RowApplier {

    /** Reads the rows of up to a page of sessions: on a borrowed connection, or on one that the thread holds. */
    interface Reader {
        Read rowsOf(List<Long> sessionKeys);
    }

    /** Rows, and for each shard a time before they were read and the generation that may take them. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Read(long[] times, IntFunction<OptionalLong> generations, OutboxTable.Rows page) {}

    /** What is left to do. Sessions are named by their keys. */
    static final class Remainder {

        /** The sessions that still have a row to apply. */
        final Set<Long> waiting = new HashSet<>();

        /** Those among them whose only trouble is that they have more rows than one read brings. */
        final Set<Long> cutShort = new HashSet<>();

        /** The rows that trying again will not help, with the reasons. */
        final Map<OutboxRow, String> failed = new LinkedHashMap<>();

        /** Whether a shard's clock or generation was not what this instance knew. The relay puts that right. */
        boolean outdated;

        private void cutShort(long sessionKey) {
            if (waiting.add(sessionKey)) {
                cutShort.add(sessionKey);
            }
        }
    }

    private final OutboxTable table;
    private final TimerStore store;
    private final Settings settings;
    private final RowCall.Parts callParts;
    private final RowCleaner cleaner;
    private final Retention retention;

    RowApplier(
            OutboxTable table,
            TimerStore store,
            Settings settings,
            Calendars calendars,
            ShardHealth health,
            RowCleaner cleaner,
            Retention retention) {
        this.table = table;
        this.store = store;
        this.settings = settings;
        this.callParts = new RowCall.Parts(store, settings, calendars, health, table::identity);
        this.cleaner = cleaner;
        this.retention = retention;
    }

    Read read(Connection connection, List<Long> sessionKeys) throws SQLException {
        return new Read(store.clock().earliestTimes(), retention.generations(), table.rowsOf(connection, sessionKeys));
    }

    /** Reads on borrowed connections, and waits for at most the command timeout. */
    Remainder apply(Collection<Long> sessionKeys) {
        return apply(
                sessionKeys,
                keys -> table.connections().borrow(connection -> read(connection, keys)),
                settings.commandTimeout());
    }

    /** The time limit counts from the first read, since a busy pool may take longer than that to lend a connection. */
    Remainder apply(Collection<Long> sessionKeys, Reader reader, Duration limit) {
        Remainder remainder = new Remainder();
        List<Long> unread = sessionKeys.stream().distinct().sorted().toList();
        Long deadline = null;
        while (!unread.isEmpty() && (deadline == null || deadline - System.nanoTime() > 0)) {
            List<Long> keys = unread.subList(0, Math.min(unread.size(), OutboxTable.PAGE));
            Read read = reader.rowsOf(keys);
            deadline = deadline == null ? System.nanoTime() + limit.toNanos() : deadline;
            List<OutboxRow> rows = read.page().rows();
            applyInOrder(read, deadline, remainder);

            long lastKey = read.page().complete()
                    ? keys.get(keys.size() - 1)
                    : rows.get(rows.size() - 1).sessionKey();
            if (!read.page().complete()) {
                remainder.cutShort(lastKey);
            }
            unread = unread.subList(Collections.binarySearch(unread, lastKey) + 1, unread.size());
        }
        remainder.waiting.addAll(unread);
        remainder.cutShort.addAll(unread);
        return remainder;
    }

    /** Sends the first row of every session together, then the second, and so on. A row that fails stops its session. */
    private void applyInOrder(Read read, long deadline, Remainder remainder) {
        Map<String, Deque<RowCall>> callsBySession = new HashMap<>();
        for (OutboxRow row : read.page().rows()) {
            callsBySession
                    .computeIfAbsent(row.sessionId(), first -> new ArrayDeque<>(1))
                    .add(new RowCall(callParts, row, read));
        }
        List<Deque<RowCall>> sessions = new ArrayList<>(callsBySession.values());
        // An ordered timer breaks ties by the order of its starts.
        sessions.sort(
                Comparator.comparingLong(calls -> calls.getFirst().row.mark().id()));
        while (!sessions.isEmpty()) {
            sessions.forEach(calls -> calls.getFirst().send());
            List<Deque<RowCall>> unfinished = new ArrayList<>();
            for (Deque<RowCall> calls : sessions) {
                long sessionKey = calls.getFirst().row.sessionKey();
                if (!awaitFirst(calls, deadline, remainder)) {
                    remainder.waiting.add(sessionKey);
                } else if (!calls.isEmpty() && deadline - System.nanoTime() > 0) {
                    unfinished.add(calls);
                } else if (!calls.isEmpty()) {
                    remainder.cutShort(sessionKey);
                }
            }
            sessions = unfinished;
        }
    }

    /** Takes the call away once it is applied. Returns whether its session may go on. */
    private boolean awaitFirst(Deque<RowCall> calls, long deadline, Remainder remainder) {
        RowCall call = calls.getFirst();
        return switch (call.await(deadline)) {
            case APPLIED -> {
                cleaner.add(calls.removeFirst().row.mark(), call.applied());
                yield true;
            }
            case SEND_AGAIN -> deadline - System.nanoTime() > 0;
            case LATER -> false;
            case OUTDATED -> {
                remainder.outdated = true;
                yield false;
            }
            case FAILED -> {
                remainder.failed.put(call.row, call.reason);
                yield false;
            }
        };
    }
}
