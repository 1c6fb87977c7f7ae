package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.SessionTimerException;
import org.jspecify.annotations.Nullable;

/** One thread that runs handlers. Its fields are written with the engine's lock held. */
final class Worker {

    /** Why the running handler was interrupted. */
    enum Interruption {
        TIMEOUT,
        SHUTDOWN
    }

    private final EngineContext context;
    private final Workers workers;
    private final TimeoutHandler handler;
    private final Thread thread;

    @Nullable
    Delivery delivery;

    long begunAt;
    volatile @Nullable Interruption interruption;

    Worker(EngineContext context, Workers workers, TimeoutHandler handler) {
        this.context = context;
        this.workers = workers;
        this.handler = handler;
        this.thread = context.settings().workerThreads().newThread(this::run);
    }

    void start() {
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

    /** Describes a handler that has run out of time, by where it is if it is still running. */
    Throwable timeoutOf(Delivery late, @Nullable Throwable thrown) {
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
            next = takeNext(next, deliver(next));
        }
    }

    /** Ends one delivery and takes the next under one turn of the lock. */
    private @Nullable Delivery takeNext(@Nullable Delivery last, @Nullable DeliveryResult ending) {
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

    private DeliveryResult deliver(Delivery current) {
        if (current.isSuspect() && !announce(current)) {
            return DeliveryResult.handedBack(current);
        }
        String timer = current.timer().name();
        Throwable thrown = null;
        try {
            if (current.claim().fresh()) {
                context.observer().began(timer, current.lateness(begunAt) * 1000);
            }
            handler.handle(current);
        } catch (Throwable e) {
            thrown = e;
        }
        context.observer().ran(timer, context.now() - begunAt);

        if (interruption == Interruption.TIMEOUT) {
            return DeliveryResult.failed(current, timeoutOf(current, thrown));
        }
        if (interruption == Interruption.SHUTDOWN) {
            // Even a normal return may only mean that the handler gave up.
            return DeliveryResult.interruptedByShutdown(current);
        }
        return thrown == null ? DeliveryResult.handled(current) : DeliveryResult.failed(current, thrown);
    }

    /** Has the store note that a suspect's handler begins, so that it counts as a failure if this instance dies. */
    private boolean announce(Delivery suspect) {
        try {
            return suspect.confirm(true);
        } catch (RuntimeException e) {
            context.observer().storeFailed(suspect.timer().name());
            return false;
        }
    }
}
