package io.github.sessiontimer.internal.transaction;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs an action once the thread's transaction has committed. The only class that needs spring-tx. */
public final class AfterCommit implements TransactionSynchronization {

    private final Runnable action;
    private final List<Object> laterSavepoints = new ArrayList<>(0);
    private boolean pending = true;

    private AfterCommit(Runnable action) {
        this.action = action;
    }

    public static void run(Runnable action) {
        if (TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive()) {
            TransactionSynchronizationManager.registerSynchronization(new AfterCommit(action));
        } else {
            action.run();
        }
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    /** A nested transaction that rolls back takes with it what was asked for since its savepoint. */
    @Override
    public void savepointRollback(Object savepoint) {
        if (!laterSavepoints.contains(savepoint)) {
            pending = false;
        }
    }

    @Override
    public void afterCommit() {
        if (pending) {
            pending = false;
            try {
                action.run();
            } catch (TimerStoreUnavailableException e) {
                // It comes out of the commit, where it would read as a rollback.
                throw new TimerStoreUnavailableException(
                        "The transaction has committed, but its timer change failed: " + e.getMessage(),
                        e.mayHaveHappened(),
                        e);
            }
        }
    }

    /** Spring skips {@link #afterCommit} if an earlier callback threw, or if another callback registered this one. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            afterCommit();
        }
    }
}
