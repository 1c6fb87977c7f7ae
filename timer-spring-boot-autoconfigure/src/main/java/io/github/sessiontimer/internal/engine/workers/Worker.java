package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.SessionTimerException;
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
import org.jspecify.annotations.Nullable;

/** One thread that runs handlers. Its fields are written with the engine's lock held. */
public final class Worker {

    /** Why the running handler was interrupted. */
    enum Interruption {
        TIMEOUT,
        SHUTDOWN
    }

    private final EngineContext context;
    private final Workers workers;
    private final TimeoutHandler handler;
    private final Thread thread;

    public @Nullable Delivery delivery;

    public long begunAt;
    volatile @Nullable Interruption interruption;

    Worker(EngineContext context, Workers workers, TimeoutHandler handler) {
        this.context = context;
        this.workers = workers;
        this.handler = handler;
        this.thread = context.settings().workerThreads().newThread(this::run);
    }

    public void start() {
        thread.start();
    }

    void begin(Delivery next, long now) {
        delivery = next;
        begunAt = now;
        interruption = null;
        // An interrupt is sent under the lock, so none that was meant for the last handler can reach this one.
        Thread.interrupted();
    }

    void interrupt(Interruption why) {
        if (interruption == null) {
            interruption = why;
            thread.interrupt();
        }
    }

    /** Returns the failure of a handler that ran out of time. Its stack trace shows where this thread is. */
    Throwable handlerTimeoutOf(Delivery late, @Nullable Throwable thrown) {
        Throwable timeout = new SessionTimerException(
                "The handler ran longer than its handler-timeout of "
                        + late.timer().handlerTimeout().toMillis() + " ms",
                thrown);
        timeout.setStackTrace(thread.getStackTrace());
        return timeout;
    }

    private void run() {
        Delivery next = takeNext(null, null);
        while (next != null) {
            Ending ending = deliver(next);
            next.findCalendarFor(ending);
            next = takeNext(next, ending);
        }
    }

    /** Ends one delivery and takes the next while it holds the lock only once. */
    private @Nullable Delivery takeNext(@Nullable Delivery last, @Nullable Ending ending) {
        context.lock().lock();
        try {
            if (last != null && ending != null) {
                if (delivery == null) {
                    workers.abandonedWorkerEnded();
                    return null;
                }
                workers.finish(this, last, ending, context.now());
            }
            return workers.take(this, last == null);
        } finally {
            context.lock().unlock();
        }
    }

    private Ending deliver(Delivery current) {
        if (current.lapsed) {
            return Endings.overdue(current);
        }
        if (current.claim().countdown().handled) {
            return Endings.handled(current);
        }
        if (current.claim().hasLostPayload()) {
            return Endings.PAYLOAD_LOST;
        }
        current.findNextStage();
        if (current.isMissed()) {
            return Endings.MISSED;
        }
        if (current.mustGiveWay()) {
            return Endings.GIVING_WAY;
        }
        if (current.isSuspect() && !announce(current)) {
            return Endings.HANDED_BACK;
        }
        try (LogContext.Scope unused = context.failures().scopeOf(current)) {
            return endingOf(current, runHandler(current));
        }
    }

    /** Returns what the handler threw. */
    private @Nullable Throwable runHandler(Delivery current) {
        String timer = current.timer().name();
        try {
            if (current.claim().isFirstDelivery()) {
                context.observer().began(timer, current.lateness(begunAt) * 1000);
            }
            HandlerThread.begin(current.claim().lease());
            handler.handle(current);
            return null;
        } catch (Throwable e) {
            return e;
        } finally {
            HandlerThread.end();
            context.observer().ran(timer, context.now() - begunAt);
        }
    }

    private Ending endingOf(Delivery current, @Nullable Throwable thrown) {
        Throwable failure = thrown;
        if (interruption == Interruption.TIMEOUT) {
            failure = handlerTimeoutOf(current, thrown);
        } else if (interruption == Interruption.SHUTDOWN || isInterruptByHostShutdown(thrown)) {
            // Whatever the handler made of the interrupt: even a normal return may only mean that it gave up.
            return Endings.INTERRUPTED;
        }
        if (failure == null) {
            return Endings.handled(current);
        }
        context.failures().handlerFailed(current, failure);
        return Endings.failed(failure);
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
