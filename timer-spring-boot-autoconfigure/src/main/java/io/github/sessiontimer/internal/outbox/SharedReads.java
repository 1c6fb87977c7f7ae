package io.github.sessiontimer.internal.outbox;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.internal.outbox.table.OutboxRow;
import io.github.sessiontimer.internal.outbox.table.OutboxTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Lets transactions that commit at about the same time share one query for their rows, which is the dearest thing that
 * the outbox adds to each. One reads for all who came while the query before was under way, so every read begins after
 * the commits that it serves. Each thread then applies its own rows.
 */
final class SharedReads {

    /** After this, a thread reads for itself, so a connection that hangs holds up no other. */
    private static final long MAX_WAIT_MILLIS = 50;

    /** The sessions of one query. The thread that made it runs that query. */
    private static final class Group {
        final Set<Long> keys = new TreeSet<>();
        /** Empty if the query has failed, or has not brought all rows. */
        final CompletableFuture<Optional<RowApplier.Read>> read = new CompletableFuture<>();
    }

    private @Nullable Group gathering;
    private CompletableFuture<?> lastRead = completedFuture(true);

    RowApplier.Read rowsOf(List<Long> keys, RowApplier.Reader own) {
        Group group;
        CompletableFuture<?> readBefore = null;
        synchronized (this) {
            group = gathering;
            if (group == null || group.keys.size() + keys.size() > OutboxTable.PAGE) {
                group = new Group();
                gathering = group;
                readBefore = lastRead;
                lastRead = group.read;
            }
            group.keys.addAll(keys);
        }
        if (readBefore != null) {
            awaitBriefly(readBefore);
            return lead(group, keys, own);
        }
        awaitBriefly(group.read);
        Optional<RowApplier.Read> shared = group.read.getNow(Optional.empty());
        return shared.isEmpty() ? own.rowsOf(keys) : partOf(shared.get(), keys);
    }

    private RowApplier.Read lead(Group group, List<Long> keys, RowApplier.Reader own) {
        List<Long> all;
        synchronized (this) {
            all = List.copyOf(group.keys);
            if (group.equals(gathering)) {
                gathering = null;
            }
        }
        try {
            RowApplier.Read read = own.rowsOf(all);
            if (read.page().complete()) {
                group.read.complete(Optional.of(read));
            }
            if (all.size() == keys.size()) {
                return read;
            } else if (read.page().complete()) {
                return partOf(read, keys);
            }
        } finally {
            group.read.complete(Optional.empty());
        }
        return own.rowsOf(keys);
    }

    private static RowApplier.Read partOf(RowApplier.Read whole, List<Long> keys) {
        Set<Long> wanted = Set.copyOf(keys);
        List<OutboxRow> rows = whole.page().rows().stream()
                .filter(row -> wanted.contains(row.sessionKey()))
                .toList();
        return new RowApplier.Read(whole.times(), whole.generations(), new OutboxTable.Rows(rows, true));
    }

    private static void awaitBriefly(CompletableFuture<?> read) {
        try {
            read.get(MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            // The caller reads without it.
        }
    }
}
