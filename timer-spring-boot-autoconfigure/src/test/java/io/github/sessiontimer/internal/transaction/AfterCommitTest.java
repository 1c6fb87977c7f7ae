package io.github.sessiontimer.internal.transaction;

import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.SavepointManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class AfterCommitTest {

    private final TransactionTemplate transactions = new TransactionTemplate(new TransactionsOnNothing());

    private static void with(Consumer<SessionTimerService> test) {
        inMemory().run(context -> test.accept(context.getBean(SessionTimerService.class)));
    }

    private static void startAfterCommit(SessionTimerService timers, String sessionId) {
        timers.change(sessionId).start("default").applyAfterCommit();
    }

    @Test
    void aChangeWaitsForTheCommit() {
        with(timers -> {
            transactions.executeWithoutResult(transaction -> {
                startAfterCommit(timers, "a");
                assertThat(timers.count()).isZero();
            });
            assertThat(timers.status("a")).isPresent();
        });
    }

    @Test
    void aRollbackDropsIt() {
        with(timers -> {
            transactions.executeWithoutResult(transaction -> {
                startAfterCommit(timers, "a");
                transaction.setRollbackOnly();
            });
            assertThat(timers.count()).isZero();
        });
    }

    @Test
    void aChangeThatFailsSaysThatTheCommitStands() {
        Runnable failing = () -> {
            throw new TimerStoreUnavailableException("Redis is away", true, null);
        };
        assertThatExceptionOfType(TimerStoreUnavailableException.class)
                .isThrownBy(() -> transactions.executeWithoutResult(transaction -> AfterCommit.run(failing)))
                .withMessage("The transaction has committed, but its timer change failed: Redis is away")
                .matches(TimerStoreUnavailableException::mayHaveHappened);
    }

    @Test
    void everyLaterCallbackRunsOnceAfterAChangeHasFailedAndTheCallerIsTold() {
        List<String> calls = new ArrayList<>();
        assertThatExceptionOfType(TimerStoreUnavailableException.class)
                .isThrownBy(() -> transactions.executeWithoutResult(transaction -> {
                    onCommit(() -> calls.add("earlier"));
                    AfterCommit.run(() -> {
                        throw new TimerStoreUnavailableException("Redis is away", false, null);
                    });
                    onCommit(() -> calls.add("mail"));
                    AfterCommit.run(() -> {
                        throw new SessionTimerException("No rights");
                    });
                    AfterCommit.run(() -> calls.add("change"));
                    onCommit(() -> calls.add("audit"));
                }))
                .withMessageEndingWith("Redis is away")
                .satisfies(failure -> assertThat(failure.getSuppressed())
                        .extracting(Throwable::getMessage)
                        .containsExactly("The transaction has committed, but its timer change failed: No rights"));
        assertThat(calls).containsExactly("earlier", "mail", "change", "audit");
    }

    private static void onCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }

    @Test
    void withoutATransactionItAppliesAtOnce() {
        with(timers -> {
            startAfterCommit(timers, "a");
            assertThat(timers.status("a")).isPresent();
        });
    }

    @Test
    void aRollbackToASavepointDropsOnlyWhatCameAfterIt() {
        with(timers -> {
            transactions.executeWithoutResult(transaction -> {
                startAfterCommit(timers, "before");
                Object savepoint = transaction.createSavepoint();
                startAfterCommit(timers, "after");
                transaction.rollbackToSavepoint(savepoint);
            });
            assertThat(timers.status("before")).isPresent();
            assertThat(timers.status("after")).isEmpty();
        });
    }

    @Test
    void aChangeMadeInAnotherAfterCommitCallbackIsNotLost() {
        with(timers -> {
            transactions.executeWithoutResult(transaction -> onCommit(() -> startAfterCommit(timers, "a")));
            assertThat(timers.status("a")).isPresent();
        });
    }

    /** Spring's whole transaction machinery, around no resource. */
    @SuppressWarnings("serial")
    private static class TransactionsOnNothing extends AbstractPlatformTransactionManager implements SavepointManager {

        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}

        @Override
        public Object createSavepoint() {
            return new Object();
        }

        @Override
        public void rollbackToSavepoint(Object savepoint) {}

        @Override
        public void releaseSavepoint(Object savepoint) {}
    }
}
