package io.github.sessiontimer.internal.transaction;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs an action once the thread's transaction has committed. It needs spring-tx. */
public final class AfterCommit implements TransactionSynchronization {

    private static final Log log = LogFactory.getLog(AfterCommit.class);

    /** Without these words, an exception that comes out of a commit would be taken for a rollback. */
    private static final String COMMITTED = "The transaction has committed, but its timer change failed: ";

    private final Runnable action;
    private final List<Object> laterSavepoints = new ArrayList<>(0);
    private boolean pending = true;

    private AfterCommit(Runnable action) {
        this.action = action;
    }

    static boolean isInTransaction() {
        return TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive();
    }

    public static void run(Runnable action) {
        if (isInTransaction()) {
            TransactionSynchronizationManager.registerSynchronization(new AfterCommit(action));
        } else {
            action.run();
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    /** Drops the action if it was registered after the savepoint, in the nested transaction that now rolls back. */
    @Override
    public void savepointRollback(Object savepoint) {
        if (!laterSavepoints.contains(savepoint)) {
            pending = false;
        }
    }

    /**
     * An exception is the only way to tell the caller of the commit, but it also ends Spring's loop over the callbacks.
     * So the callbacks that Spring would skip are called from here first.
     */
    @Override
    public void afterCommit() {
        try {
            runOnce();
        } catch (RuntimeException failure) {
            List<TransactionSynchronization> callbacks = TransactionSynchronizationManager.isSynchronizationActive()
                    ? TransactionSynchronizationManager.getSynchronizations()
                    : List.of();
            int position = callbacks.indexOf(this);
            if (position < 0) {
                // A JTA transaction that was begun outside Spring has ended, and no caller would get the exception.
                log.error("A timer change failed after its transaction had committed", failure);
                return;
            }
            callAll(callbacks.subList(position + 1, callbacks.size()), failure);
            throw failure;
        }
    }

    private static void callAll(List<TransactionSynchronization> callbacks, RuntimeException firstFailure) {
        for (TransactionSynchronization callback : callbacks) {
            try {
                if (callback instanceof AfterCommit change) {
                    change.runOnce(); // Its afterCommit() would call the remaining callbacks a second time.
                } else {
                    callback.afterCommit();
                }
            } catch (RuntimeException failure) {
                firstFailure.addSuppressed(failure);
            }
        }
    }

    /** Spring skips {@link #afterCommit} if an earlier callback threw, or if another callback registered this one. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            runOnce();
        }
    }

    private void runOnce() {
        if (!pending) {
            return;
        }
        pending = false;
        try {
            action.run();
        } catch (TimerStoreUnavailableException e) {
            throw new TimerStoreUnavailableException(COMMITTED + e.getMessage(), e.mayHaveHappened(), e);
        } catch (SessionTimerException e) {
            throw new SessionTimerException(COMMITTED + e.getMessage(), e);
        }
    }
}
