package io.github.sessiontimer.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class ReactiveTransactionsTest {

    private final ApplicationContextRunner plain = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class))
            .withPropertyValues("session-timer.store=memory");
    private final Database database = new Database();
    private final ApplicationContextRunner host = plain.withBean(Database.class, () -> database);
    private final TransactionalOperator transactions = TransactionalOperator.create(database);

    /** Begins its transactions on another thread, as a driver does. */
    @SuppressWarnings("serial")
    static class Database extends AbstractReactiveTransactionManager {

        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager manager) {
            return new Object();
        }

        @Override
        protected Mono<Void> doBegin(
                TransactionSynchronizationManager manager, Object transaction, TransactionDefinition definition) {
            return Mono.<Void>empty().publishOn(Schedulers.boundedElastic());
        }

        @Override
        protected Mono<Void> doCommit(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return Mono.empty();
        }

        @Override
        protected Mono<Void> doRollback(TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
            return Mono.empty();
        }
    }

    @Test
    void applyAfterCommitIsRefusedInAReactiveTransaction() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            Mono<Void> saved = transactions.transactional(
                    Mono.fromRunnable(timers.change("a").start("default")::applyAfterCommit));

            assertThatThrownBy(saved::block)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("reactive transaction", "applyAsync");
            assertThat(timers.status("a")).isEmpty();
        });
    }

    @Test
    void theWayOutAppliesAChangeOnlyAfterACommit() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            SessionChange change = timers.change("a").start("default");

            Mono<Void> failed = transactions.transactional(Mono.error(new IOException("rolled back")));
            failed.then(Mono.fromCompletionStage(change::applyAsync))
                    .onErrorComplete()
                    .block();
            assertThat(timers.status("a")).isEmpty();

            Mono<Void> saved = transactions.transactional(Mono.empty());
            saved.then(Mono.fromCompletionStage(change::applyAsync)).block();
            assertThat(timers.status("a")).isPresent();
        });
    }

    @Test
    void whereNoReactiveTransactionCanBeItStillAppliesAtOnce() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            timers.change("a").start("default").applyAfterCommit();
            assertThat(timers.status("a")).isPresent();
        });
        plain.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            Mono.fromRunnable(timers.change("a").start("default")::applyAfterCommit)
                    .block();
            assertThat(timers.status("a")).isPresent();
        });
    }
}
