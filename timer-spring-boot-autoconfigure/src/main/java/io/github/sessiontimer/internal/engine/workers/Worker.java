package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.engine.host.Continuation;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.engine.log.Causes;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.Endings;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.HandlerThread;
import java.nio.channels.ClosedByInterruptException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One place among the {@code workers}, which a delivery holds until its handler has ended. It has a thread only while the
 * handler runs, and none while that waits for a {@link Continuation}. Its fields are written with the engine's lock held.
 */
public final class Worker {

    /** Why the running handler was interrupted. */
    enum Interruption {
        TIMEOUT,
        SHUTDOWN
    }

    private final EngineContext context;
    private final Workers workers;
    private final TimeoutHandler handler;

    public final Delivery delivery;
    public final long begunAt;

    volatile @Nullable Thread thread;
    volatile @Nullable Interruption interruption;

    /** Only the thread that has this worker writes it, before it takes the lock. */
    private @Nullable Continuation rest;

    Worker(EngineContext context, Workers workers, TimeoutHandler handler, Delivery delivery, long now) {
        this.context = context;
        this.workers = workers;
        this.handler = handler;
        this.delivery = delivery;
        this.begunAt = now;
    }

    /** Gives this worker the calling thread. */
    void attach() {
        thread = Thread.currentThread();
        // An interrupt is sent under the lock, so none that was meant for the thread's last handler can reach this one.
        Thread.interrupted();
    }

    CompletableFuture<?> awaited() {
        return Objects.requireNonNull(rest).ready();
    }

    boolean canResume() {
        return thread == null
                && rest != null
                && (interruption != null || awaited().isDone());
    }

    void interrupt(Interruption why) {
        if (interruption == null) {
            interruption = why;
            Thread running = thread;
            if (running == null) {
                workers.resume(this);
            } else {
                running.interrupt();
            }
        }
    }

    /** Returns the failure of a handler that ran out of time. Its stack trace shows where its thread is. */
    Throwable handlerTimeout(@Nullable Throwable thrown) {
        Throwable timeout = new SessionTimerException(
                "The handler ran longer than its handler-timeout of "
                        + delivery.timer().handlerTimeout().toMillis() + " ms",
                thrown);
        Thread running = thread;
        if (running != null) {
            timeout.setStackTrace(running.getStackTrace());
        }
        return timeout;
    }

    /** Takes the delivery as far as it goes without waiting. Returns null if its handler has not ended. */
    @Nullable
    Ending proceed() {
        Ending ending = rest == null ? endingWithoutHandler() : null;
        if (ending == null) {
            try (LogContext.Scope unused = context.failures().scopeOf(delivery)) {
                Throwable thrown = runHandler();
                if (rest != null) {
                    return null;
                }
                context.observer().ran(delivery.timer().name(), context.now() - begunAt);
                ending = endingOf(delivery, thrown);
            }
        }
        delivery.findCalendarFor(ending);
        return ending;
    }

    private @Nullable Ending endingWithoutHandler() {
        if (delivery.lapsed) {
            return Endings.overdue(delivery);
        }
        if (delivery.claim().countdown().handled) {
            return Endings.handled(delivery);
        }
        if (delivery.claim().hasLostPayload()) {
            return Endings.PAYLOAD_LOST;
        }
        delivery.findNextStage();
        if (delivery.isMissed()) {
            return Endings.MISSED;
        }
        if (delivery.mustGiveWay()) {
            return Endings.GIVING_WAY;
        }
        return delivery.isSuspect() && !announce(delivery) ? Endings.HANDED_BACK : null;
    }

    /** Returns what the handler threw. */
    private @Nullable Throwable runHandler() {
        try {
            HandlerThread.begin(delivery.claim().lease());
            if (rest == null) {
                if (delivery.claim().isFirstDelivery()) {
                    context.observer().began(delivery.timer().name(), delivery.lateness(begunAt) * 1000);
                }
                rest = handler.handle(delivery);
            }
            while (rest != null && (interruption != null || rest.ready().isDone())) {
                if (interruption != null) {
                    Thread.currentThread().interrupt();
                }
                rest = rest.next().run();
            }
            return null;
        } catch (Throwable e) {
            rest = null;
            return e;
        } finally {
            HandlerThread.end();
        }
    }

    private Ending endingOf(Delivery current, @Nullable Throwable thrown) {
        Throwable failure = thrown;
        if (interruption == Interruption.TIMEOUT) {
            failure = handlerTimeout(thrown);
        } else if (interruption == Interruption.SHUTDOWN || isInterruptByHostShutdown(thrown)) {
            // Whatever the handler made of the interrupt: even a normal return may only mean that it gave up.
            return Endings.INTERRUPTED;
        }
        if (failure == null) {
            return Endings.handled(current);
        }
        context.failures().handlerFailed(current, failure);
        return Endings.failed(failure, context.settings().random());
    }

    /** The host's shutdown can also interrupt a task that the handler waits for, on one of its own executors. */
    private boolean isInterruptByHostShutdown(@Nullable Throwable thrown) {
        return thrown != null
                && workers.isClosed()
                && (Causes.include(thrown, InterruptedException.class)
                        || Causes.include(thrown, ClosedByInterruptException.class));
    }

    /** Has the store note that a suspect's handler begins, so that it counts as a failure if this instance dies. */
    private boolean announce(Delivery suspect) {
        try {
            return suspect.confirm(Lease.Renewal.BEGIN);
        } catch (RuntimeException e) {
            context.observer().storeFailed(suspect.timer().name());
            context.locked(() -> workers.handBackAllOf(suspect.timerShard));
            return false;
        }
    }
}
