package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.model.Ending;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries whose handlers have begun, and the pool of threads that run them, which are made as they are needed. Every
 * method is called with the engine's lock held, unless it says otherwise.
 */
public final class Workers {

    /** Past this many threads stuck in handlers, no more are made to replace them. */
    private static final int MAX_REPLACED = 256;

    /** Handlers that wait without a thread get this many at once, and more only if they turn out to block. */
    private static final int FEW_THREADS = 16;

    /** A handler that keeps its thread for this long blocks. It is also the time between two of those further threads. */
    private static final long BLOCKED_AFTER = TimeUnit.MILLISECONDS.toNanos(40);

    private final EngineContext context;
    private final WaitingDeliveries waiting;
    private final TimeoutHandler handler;
    private final Condition workArrived;
    private final List<WorkerThread> pool = new ArrayList<>();
    private final Set<Worker> running = new LinkedHashSet<>();

    /** Workers whose wait may be over. Any thread adds to it, without the lock. */
    private final Queue<Worker> resumable = new ConcurrentLinkedQueue<>();

    private boolean makesThreads = true;
    private int idle;
    private int stuck;
    private long lastThreadMadeAt;

    /** Whether a thread has been woken, and has not yet looked for work. */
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
        return closed ? 0 : capacity();
    }

    private int capacity() {
        return context.settings().workers() - Math.max(0, stuck - MAX_REPLACED);
    }

    /** Needs no lock. */
    boolean isClosed() {
        return closed;
    }

    public List<Worker> running() {
        return new ArrayList<>(running);
    }

    /** Wakes one thread, which wakes the next if it leaves work behind: quick handlers need few threads. */
    public void wakeOne(long now) {
        if (waking) {
            return;
        }
        Worker resumed = nextResumable();
        Delivery next = resumed != null ? resumed.delivery : nextWaiting(now);
        if (next == null) {
            return;
        }
        if (!makesThreads) {
            context.alarm().ring();
        } else if (idle > 0) {
            waking = true;
            workArrived.signal();
        } else if (pool.size() < Math.max(capacity(), running.size()) && needsThread(next, now)) {
            WorkerThread made = new WorkerThread(context, this);
            made.busySince = now;
            made.thread.start();
            pool.add(made);
            lastThreadMadeAt = now;
            waking = true;
        }
    }

    /** Without this, a burst would make a thread for each delivery, although the busy ones are free in a moment. */
    private boolean needsThread(Delivery next, long now) {
        if (pool.size() < FEW_THREADS || !next.timerShard.queue.waitsWithoutThread) {
            return true;
        }
        return now - lastThreadMadeAt > BLOCKED_AFTER
                && pool.stream()
                                .filter(busy -> now - busy.busySince > BLOCKED_AFTER)
                                .count()
                        > pool.size() / 2;
    }

    private @Nullable Worker nextResumable() {
        Worker first = resumable.peek();
        // An interrupt and the end of the wait may both have added a worker.
        while (first != null && !(first.canResume() && running.contains(first))) {
            resumable.remove();
            first = resumable.peek();
        }
        return first;
    }

    private @Nullable Delivery nextWaiting(long now) {
        return running.size() < size() ? waiting.peek(now) : null;
    }

    /** Waits for the calling thread's next worker, and returns null when the thread should end. */
    @Nullable
    Worker take(WorkerThread caller, boolean justStarted) {
        if (justStarted) {
            waking = false;
        }
        while (!closed || !running.isEmpty()) {
            long now = context.now();
            Worker worker = attachNext(now);
            if (worker != null) {
                caller.busySince = now;
                wakeOne(now);
                return worker;
            }
            idle++;
            workArrived.awaitUninterruptibly();
            idle--;
            waking = false;
        }
        pool.remove(caller);
        return null;
    }

    /** Leaves the handlers to whoever hears the alarm, and calls {@link #runOne}. */
    public void makeNoThreads() {
        makesThreads = false;
    }

    /** Runs the next handler until it ends or waits, and returns false if there is none. Called without the lock. */
    public boolean runOne() {
        Worker worker = context.locked(() -> attachNext(context.now()));
        if (worker != null) {
            Ending ending = worker.proceed();
            context.locked(() -> putDown(worker, ending));
        }
        return worker != null;
    }

    private @Nullable Worker attachNext(long now) {
        Worker worker = nextResumable() != null ? resumable.remove() : begin(now);
        if (worker != null) {
            worker.attach();
        }
        return worker;
    }

    /** Takes the thread from a worker. With no ending, its handler waits. */
    void putDown(Worker worker, @Nullable Ending ending) {
        if (ending == null) {
            suspend(worker);
        } else {
            finish(worker, ending, context.now());
        }
    }

    private @Nullable Worker begin(long now) {
        Delivery delivery = nextWaiting(now);
        if (delivery == null) {
            return null;
        }
        waiting.begin(delivery);
        Worker worker = new Worker(context, this, handler, delivery, now);
        running.add(worker);
        return worker;
    }

    private void suspend(Worker worker) {
        worker.thread = null;
        if (worker.interruption != null) {
            resumable.add(worker);
        } else {
            var unused = worker.awaited().whenComplete((value, failure) -> resume(worker));
        }
    }

    /** Needs no lock, and never waits for it, as a future may complete on an event loop. */
    void resume(Worker worker) {
        resumable.add(worker);
        if (context.lock().tryLock()) {
            try {
                wakeOne(context.now());
            } finally {
                context.lock().unlock();
            }
        } else {
            context.alarm().ring();
        }
    }

    /** Needs no lock. The poller's thread does what {@link #resume} had to leave. */
    void wakeForResumable(long now) {
        if (!resumable.isEmpty()) {
            context.locked(() -> wakeOne(now));
        }
    }

    private void finish(Worker worker, Ending ending, long now) {
        Delivery delivery = worker.delivery;
        waiting.ended(delivery, now);
        delivery.timerShard.queue.recordHandlerTime(now - worker.begunAt);
        running.remove(worker);
        worker.thread = null;
        delivery.end(ending);
        if (closed && running.isEmpty()) {
            workArrived.signalAll();
        }
    }

    /** Hands back the waiting deliveries of a timer shard that did not answer, as they could not begin either. */
    void handBackAllOf(TimerShard timerShard) {
        waiting.handBack(timerShard.queue, delivery -> delivery.timerShard == timerShard);
    }

    /** Gives up on the thread of a handler that ignores its interrupt, and makes room for another. */
    void abandon(Worker worker, Ending ending, long now) {
        if (pool.removeIf(pooled -> pooled.thread.equals(worker.thread))) {
            finish(worker, ending, now);
            stuck++;
            wakeOne(now);
        }
    }

    void abandonedThreadEnded() {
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
