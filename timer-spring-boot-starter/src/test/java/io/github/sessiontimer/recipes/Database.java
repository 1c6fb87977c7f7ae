package io.github.sessiontimer.recipes;

import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Spring's transactions around no data, with a commit that a test can make fail. */
@SuppressWarnings("serial")
class Database extends AbstractPlatformTransactionManager {

    private final AtomicBoolean failNext = new AtomicBoolean();

    void failNextCommit() {
        failNext.set(true);
    }

    @Override
    protected Object doGetTransaction() {
        return this;
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {}

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
        if (failNext.getAndSet(false)) {
            throw new TransactionSystemException("The commit failed");
        }
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {}
}
