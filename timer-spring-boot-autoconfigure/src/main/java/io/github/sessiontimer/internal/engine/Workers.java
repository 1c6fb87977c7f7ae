package io.github.sessiontimer.internal.engine;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run handlers, made as they are needed, and the rule for what each takes next. Every method is
 * called with the engine's lock held.
 */
final class Workers {

    /** A delivery that the store has not vouched for within this time does not begin until it has. */
    static final long FRESH_FOR = TimeUnit.MILLISECONDS.toNanos(100);

    /** Past this many threads stuck in handlers, no more are made to replace them. */
    private static final int MAX_REPLACED = 256;

    private final EngineContext context;
    private final List<TimerQueue> queues;
    private final TimeoutHandler handler;
    private final Condition workArrived;
    private final List<Worker> pool = new ArrayList<>();

    private int idle;
    private int stuck;
    private boolean waking;
    private boolean closed;
    private @Nullable Delivery suspectOnTrial;

    /** The queues come highest priority first. */
    Workers(EngineContext context, List<TimerQueue> queues, TimeoutHandler handler) {
        this.context = context;
        this.queues = queues;
        this.handler = handler;
        this.workArrived = context.lock().newCondition();
    }

    /** Returns how many handlers may run at once. */
    int size() {
        return closed ? 0 : context.settings().workers() - Math.max(0, stuck - MAX_REPLACED);
    }

    List<Worker> running() {
        List<Worker> running = new ArrayList<>();
        for (Worker worker : pool) {
            if (worker.delivery != null) {
                running.add(worker);
            }
        }
        return running;
    }

    void offer(Delivery delivery) {
        if (closed) {
            delivery.end(DeliveryResult.handedBack(delivery));
        } else {
            TimerQueue queue = delivery.feed.queue;
            (delivery.isSuspect() ? queue.suspects : queue.waiting).add(delivery);
        }
    }

    /** Wakes one worker, which wakes the next if it leaves work behind: quick handlers need few threads. */
    void wakeOne(long now) {
        if (waking || nextSource(now) == null) {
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
    @Nullable
    Delivery take(Worker worker, boolean first) {
        if (first) {
            waking = false;
        }
        while (!closed) {
            long now = context.now();
            Deque<Delivery> source = nextSource(now);
            if (source != null) {
                Delivery delivery = source.removeFirst();
                delivery.feed.queue.running++;
                if (delivery.isSuspect()) {
                    suspectOnTrial = delivery;
                }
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

    /**
     * Returns the queue whose first delivery is next: by priority, and then by age. Suspects run one at a time, so that
     * if the instance dies again, only one of them is blamed.
     */
    private @Nullable Deque<Delivery> nextSource(long now) {
        TimerQueue best = null;
        for (int i = 0; i < queues.size(); i++) {
            TimerQueue queue = queues.get(i);
            if (best != null && queue.timer.priority() < best.timer.priority()) {
                break;
            }
            if (queue.running >= queue.timer.concurrency()) {
                continue;
            }
            if (suspectOnTrial == null && !queue.suspects.isEmpty()) {
                return queue.suspects;
            }
            Delivery first = queue.waiting.peekFirst();
            if (first != null
                    && now - first.checkedAt <= FRESH_FOR
                    && (best == null || first.receivedAt - best.waiting.getFirst().receivedAt < 0)) {
                best = queue;
            }
        }
        return best == null ? null : best.waiting;
    }

    void finish(Worker worker, Delivery delivery, DeliveryResult ending, long now) {
        TimerQueue queue = delivery.feed.queue;
        queue.running--;
        queue.recordHandlerTime(now - worker.begunAt);
        worker.delivery = null;
        delivery.end(ending);
    }

    /** The store knows how the delivery ended, so a crash from now on cannot be held against it. */
    void settled(Delivery delivery) {
        if (suspectOnTrial == delivery) {
            suspectOnTrial = null;
        }
    }

    /** Gives up on a worker whose handler ignores its interrupt, and makes room for another. */
    void abandon(Worker worker, Delivery delivery, DeliveryResult ending, long now) {
        finish(worker, delivery, ending, now);
        pool.remove(worker);
        stuck++;
        wakeOne(now);
    }

    void abandonedWorkerEnded() {
        stuck--;
    }

    void close() {
        closed = true;
        for (TimerQueue queue : queues) {
            for (Deque<Delivery> deliveries : List.of(queue.waiting, queue.suspects)) {
                deliveries.forEach(delivery -> delivery.end(DeliveryResult.handedBack(delivery)));
                deliveries.clear();
            }
        }
        workArrived.signalAll();
    }

    void interruptAll() {
        running().forEach(worker -> worker.interrupt(Worker.Interruption.SHUTDOWN));
    }
}
