package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.outbox.table.OutboxConnections;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Applies one transaction's rows just after its commit, so that the caller finds the timers changed. It reads them on the
 * transaction's own connection, which Spring has not yet given back. It never throws: what fails is left to the relay.
 */
final class CommitHook implements TransactionSynchronization {

    private static final Log log = LogFactory.getLog(CommitHook.class);

    /** What all hooks of one outbox share. */
    record Parts(
            OutboxConnections connections,
            RowApplier applier,
            SharedReads reads,
            ShardHealth health,
            Relay relay,
            Duration commandTimeout) {}

    private final Parts parts;
    private final Map<Long, Integer> shardsByKey = new HashMap<>();

    private CommitHook(Parts parts) {
        this.parts = parts;
    }

    /** Returns the hook of the thread's transaction, and registers one if there is none. */
    static CommitHook ofTransaction(Parts parts) {
        for (TransactionSynchronization registered : TransactionSynchronizationManager.getSynchronizations()) {
            if (registered instanceof CommitHook hook && hook.parts.equals(parts)) {
                return hook;
            }
        }
        CommitHook hook = new CommitHook(parts);
        TransactionSynchronizationManager.registerSynchronization(hook);
        return hook;
    }

    void add(long sessionKey, int shard) {
        shardsByKey.put(sessionKey, shard);
    }

    /** First, so that what other callbacks do to the timers comes after the transaction's own changes. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
        try {
            applyRows();
        } catch (RuntimeException e) {
            log.debug("A committed timer change is left to the outbox's relay.", e);
        } finally {
            shardsByKey.clear();
        }
    }

    /** Spring skips {@link #afterCommit} if an earlier callback threw, or if another callback made the change. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED && !shardsByKey.isEmpty()) {
            afterCommit();
        }
    }

    private void applyRows() {
        List<Long> keys = new ArrayList<>();
        shardsByKey.forEach((key, shard) -> {
            if (parts.health().isSilent(shard)) {
                var unused = parts.health().check(shard).thenAccept(this::wakeRelayIf);
            } else {
                keys.add(key);
            }
        });
        Connection connection = parts.connections().bound().afterCommit();
        if (connection == null) {
            parts.relay().wake();
            return;
        }
        RowApplier.Reader own = page -> parts.connections()
                .outsideTransaction(connection, held -> parts.applier().read(held, page));
        RowApplier.Remainder remainder =
                parts.applier().apply(keys, page -> parts.reads().rowsOf(page, own), parts.commandTimeout());
        wakeRelayIf(remainder.outdated || !remainder.cutShort.isEmpty());
    }

    private void wakeRelayIf(boolean needed) {
        if (needed) {
            parts.relay().wake();
        }
    }
}
