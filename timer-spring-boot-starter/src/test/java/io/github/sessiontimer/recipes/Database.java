package io.github.sessiontimer.recipes;

import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** Spring's transactions, with a commit that a test can make fail. */
@SuppressWarnings("serial")
class Database extends JdbcTransactionManager {

    private final AtomicBoolean failNext = new AtomicBoolean();

    Database(DataSource dataSource) {
        super(dataSource);
        setRollbackOnCommitFailure(true);
    }

    void failNextCommit() {
        failNext.set(true);
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
        if (failNext.getAndSet(false)) {
            throw new TransactionSystemException("The commit failed");
        }
        super.doCommit(status);
    }
}
