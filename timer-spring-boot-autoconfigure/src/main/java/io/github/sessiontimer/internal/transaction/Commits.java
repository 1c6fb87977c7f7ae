package io.github.sessiontimer.internal.transaction;

import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/** Where {@code applyAfterCommit()} puts a change. A host without spring-tx can load it. */
public final class Commits {

    private static final boolean TRANSACTIONS_PRESENT = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            Commits.class.getClassLoader());

    private final Supplier<Boolean> hasReactiveManager;

    public Commits(ListableBeanFactory beans) {
        this.hasReactiveManager = SingletonSupplier.of(() -> TRANSACTIONS_PRESENT
                && BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                                        beans, ReactiveTransactionManager.class, true, false)
                                .length
                        > 0)::obtain;
    }

    /**
     * Runs the change once the thread's transaction has committed, or at once if there is none.
     *
     * @throws IllegalStateException if the caller may be in a reactive transaction
     */
    public void runAfter(Runnable change) {
        if (!TRANSACTIONS_PRESENT) {
            change.run();
            return;
        }
        if (!AfterCommit.isInTransaction() && hasReactiveManager.get() && isInReactiveCode()) {
            throw new IllegalStateException("applyAfterCommit() cannot see a reactive transaction, so it would apply"
                    + " the change before the commit, and also if that rolls back. Apply it once the transactional"
                    + " Mono has completed: saved.then(Mono.fromCompletionStage(change::applyAsync)).");
        }
        AfterCommit.run(change);
    }

    /** A reactive transaction is in the subscriber's context, which a plain call cannot reach. Only its stack tells. */
    private static boolean isInReactiveCode() {
        return StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .anyMatch(type -> type.startsWith("reactor.core.") || type.startsWith("kotlinx.coroutines.")));
    }
}
