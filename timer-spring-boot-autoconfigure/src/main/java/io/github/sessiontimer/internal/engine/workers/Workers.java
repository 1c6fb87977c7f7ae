package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.model.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** The pool of threads that run handlers, made as they are needed. Every method is called with the engine's lock held. */
public final class Workers {

    /** Past this many threads stuck in handlers, no more are made to replace them. */
    private static final int MAX_REPLACED = 256;

    private final EngineContext context;
    private final WaitingDeliveries waiting;
    private final TimeoutHandler handler;
    private final Condition workArrived;
    private final List<Worker> pool = new ArrayList<>();

    private int idle;
    private int stuck;

    /** Whether a worker has been woken, and has not yet looked for work. */
    private boolean waking;

    private volatile boolean closed;

    public Workers(EngineContext context, WaitingDeliveries waiting, TimeoutHandler handler) {
        this.context = context;
        this.waiting = waiting;
        this.handler = handler;
        this.workArrived = context.lock().newCondition();
    }

    /** Returns how many handlers may run at once. */
    public int size() {
        return closed ? 0 : context.settings().workers() - Math.max(0, stuck - MAX_REPLACED);
    }

    /** Needs no lock. */
    boolean isClosed() {
        return closed;
    }

    public List<Worker> running() {
        List<Worker> running = new ArrayList<>();
        for (Worker worker : pool) {
            if (worker.delivery != null) {
                running.add(worker);
            }
        }
        return running;
    }

    /** Wakes one worker, which wakes the next if it leaves work behind: quick handlers need few threads. */
    public void wakeOne(long now) {
        if (waking || waiting.peek(now) == null) {
            return;
        }
        if (idle > 0) {
            waking = true;
            workArrived.signal();
        } else if (pool.size() < size()) {
            Worker worker = new Worker(context, this, handler);
            worker.start();
            pool.add(worker);
            waking = true;
        }
    }

    /** Waits for the worker's next delivery, and returns null when the worker should end. */
    public @Nullable Delivery take(Worker worker, boolean justStarted) {
        if (justStarted) {
            waking = false;
        }
        while (!closed) {
            long now = context.now();
            Delivery delivery = waiting.peek(now);
            if (delivery != null) {
                waiting.begin(delivery);
                worker.begin(delivery, now);
                wakeOne(now);
                return delivery;
            }
            idle++;
            workArrived.awaitUninterruptibly();
            idle--;
            waking = false;
        }
        pool.remove(worker);
        return null;
    }

    void finish(Worker worker, Delivery delivery, Ending ending, long now) {
        waiting.ended(delivery, now);
        delivery.timerShard.queue.recordHandlerTime(now - worker.begunAt);
        worker.delivery = null;
        delivery.end(ending);
    }

    /** Hands back the waiting deliveries of a timer shard that did not answer, as they could not begin either. */
    void handBackAllOf(TimerShard timerShard) {
        waiting.handBack(timerShard.queue, delivery -> delivery.timerShard == timerShard);
    }

    /** Gives up on a worker whose handler ignores its interrupt, and makes room for another. */
    void abandon(Worker worker, Delivery delivery, Ending ending, long now) {
        finish(worker, delivery, ending, now);
        pool.remove(worker);
        stuck++;
        wakeOne(now);
    }

    void abandonedWorkerEnded() {
        stuck--;
    }

    /** Lets no more handlers begin, and hands back what waits. */
    public void close() {
        closed = true;
        waiting.close();
        workArrived.signalAll();
    }

    public void interruptAll() {
        running().forEach(worker -> worker.interrupt(Worker.Interruption.SHUTDOWN));
    }
}
