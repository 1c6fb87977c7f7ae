package io.github.sessiontimer.internal.engine.polling;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Tells the application of the dead letters that this instance makes. Thread-safe.
 *
 * <p>One thread, which exists only while there is something to tell, reads each dead letter from the store and calls
 * the listeners. So a slow listener holds up no delivery, and the notices that wait for it hold no payloads.
 */
public final class DeadLetterNotices {

    private static final int MAX_WAITING = 100_000;
    private static final long IDLE_SECONDS = 10;

    private final EngineContext context;
    private final List<Consumer<DeadLetter>> listeners;
    private final ThreadPoolExecutor thread;
    private final AtomicInteger unfinished = new AtomicInteger();

    public DeadLetterNotices(EngineContext context, List<Consumer<DeadLetter>> listeners) {
        this.context = context;
        this.listeners = listeners;
        this.thread = new ThreadPoolExecutor(
                1,
                1,
                IDLE_SECONDS,
                SECONDS,
                new LinkedBlockingQueue<>(MAX_WAITING),
                context.settings().workerThreads());
        thread.allowCoreThreadTimeOut(true);
    }

    /** Never blocks. If the session turns out to have no dead letter with this deadline, nobody is told. */
    public void add(TimerDefinition timer, String sessionId, long dueAt) {
        if (listeners.isEmpty()) {
            return;
        }
        unfinished.incrementAndGet();
        try {
            thread.execute(() -> tell(timer, sessionId, dueAt));
        } catch (RejectedExecutionException e) {
            unfinished.decrementAndGet();
            String why = thread.isShutdown() ? "the application is shutting down" : "too many wait for their listeners";
            context.failures().noticeFailed(timer, sessionId, "is not published, as " + why, null);
        }
    }

    private void tell(TimerDefinition timer, String sessionId, long dueAt) {
        try {
            context.store()
                    .search()
                    .deadLettersOf(timer, sessionId, OptionalLong.of(dueAt), 1)
                    .join()
                    .forEach(letter -> callListeners(timer, letter));
        } catch (CompletionException e) {
            context.failures().noticeFailed(timer, sessionId, "is not published, as the store failed", e.getCause());
        } finally {
            unfinished.decrementAndGet();
            context.alarm().ring();
        }
    }

    private void callListeners(TimerDefinition timer, DeadLetter letter) {
        for (Consumer<DeadLetter> listener : listeners) {
            try (LogContext.Scope unused = context.failures().scopeOf(timer, letter.sessionId())) {
                listener.accept(letter);
            } catch (Throwable e) {
                context.failures().noticeFailed(timer, letter.sessionId(), "failed in a listener", e);
            }
        }
    }

    public boolean isIdle() {
        return unfinished.get() == 0;
    }

    /** Interrupts a listener that still runs, and drops the notices behind it. */
    public void close() {
        thread.shutdownNow();
    }
}
