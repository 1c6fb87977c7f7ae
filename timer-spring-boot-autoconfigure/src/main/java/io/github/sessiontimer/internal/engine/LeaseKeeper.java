package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Looks after what this instance holds: renews leases, has the store vouch for what has waited, hands back what has
 * waited too long, and ends handlers that have run out of time.
 */
final class LeaseKeeper {

    /** How often it looks, while there is something to look after. */
    static final long ROUND = TimeUnit.MILLISECONDS.toNanos(20);

    /** Early enough for the answer to be in before a waiting delivery goes stale. */
    private static final long RECHECK_AFTER = Workers.FRESH_FOR / 2;

    private static final long HAND_BACK_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

    /** How long an interrupted handler has to return, before its thread is written off. */
    private static final long ABANDON_AFTER = TimeUnit.SECONDS.toNanos(1);

    private final EngineContext context;
    private final List<TimerQueue> queues;
    private final Workers workers;
    private final long lease;

    private long nextRoundAt;

    LeaseKeeper(EngineContext context, List<TimerQueue> queues, Workers workers) {
        this.context = context;
        this.queues = queues;
        this.workers = workers;
        this.lease = context.settings().lease().toNanos();
        this.nextRoundAt = context.now();
    }

    /** Called by one thread; returns how many nanoseconds it may sleep. */
    long step(long now) {
        if (nextRoundAt - now > 0) {
            return nextRoundAt - now;
        }
        Map<TimerShard, List<Delivery>> toRenew = new HashMap<>();
        Map<Worker, Delivery> stuck = new HashMap<>();
        boolean holding = context.locked(() -> {
            boolean waiting = lookAtWaiting(now, toRenew);
            return lookAtRunning(now, toRenew, stuck) || waiting;
        });
        stuck.forEach(this::abandon);
        toRenew.forEach((feed, deliveries) -> {
            for (int from = 0; from < deliveries.size(); from += Poll.MAX_BATCH) {
                renew(feed, deliveries.subList(from, Math.min(deliveries.size(), from + Poll.MAX_BATCH)), now);
            }
        });
        nextRoundAt = holding ? now + ROUND : now;
        return holding ? ROUND : Long.MAX_VALUE;
    }

    private boolean lookAtWaiting(long now, Map<TimerShard, List<Delivery>> toRenew) {
        boolean any = false;
        for (TimerQueue queue : queues) {
            any |= !queue.waiting.isEmpty() || !queue.suspects.isEmpty();
            // One that waits for the store's word stays: on a slow store, none would ever begin otherwise.
            handBackIf(queue.waiting, delivery -> !delivery.renewing && now - delivery.receivedAt > HAND_BACK_AFTER);
            for (Delivery delivery : queue.waiting) {
                renewIf(now - delivery.checkedAt > RECHECK_AFTER, delivery, toRenew);
            }
            for (Delivery delivery : queue.suspects) {
                renewIf(now - delivery.checkedAt > lease / 3, delivery, toRenew);
            }
        }
        return any;
    }

    private boolean lookAtRunning(long now, Map<TimerShard, List<Delivery>> toRenew, Map<Worker, Delivery> stuck) {
        List<Worker> running = workers.running();
        for (Worker worker : running) {
            Delivery delivery = Objects.requireNonNull(worker.delivery);
            long overrun =
                    now - worker.begunAt - delivery.timer().handlerTimeout().toNanos();
            if (overrun > ABANDON_AFTER && worker.interruption != null) {
                stuck.put(worker, delivery);
            } else if (overrun > 0) {
                worker.interrupt(Worker.Interruption.TIMEOUT);
            }
            renewIf(now - delivery.checkedAt > lease / 3, delivery, toRenew);
        }
        return !running.isEmpty();
    }

    private static void renewIf(boolean needed, Delivery delivery, Map<TimerShard, List<Delivery>> toRenew) {
        if (needed && !delivery.renewing) {
            delivery.renewing = true;
            toRenew.computeIfAbsent(delivery.feed, feed -> new ArrayList<>()).add(delivery);
        }
    }

    private static void handBackIf(Deque<Delivery> deliveries, Predicate<Delivery> condition) {
        deliveries.removeIf(delivery -> {
            boolean leaves = condition.test(delivery);
            if (leaves) {
                delivery.end(DeliveryResult.handedBack(delivery));
            }
            return leaves;
        });
    }

    private void abandon(Worker worker, Delivery delivery) {
        DeliveryResult ending = DeliveryResult.failed(delivery, worker.timeoutOf(delivery, null));
        context.locked(() -> {
            if (worker.delivery == delivery) {
                workers.abandon(worker, delivery, ending, context.now());
            }
        });
    }

    private void renew(TimerShard feed, List<Delivery> deliveries, long sentAt) {
        List<Lease> leases =
                deliveries.stream().map(delivery -> delivery.claim().lease()).toList();
        var unused = context.store()
                .renew(feed.queue.timer, feed.shard, leases, context.settings().lease(), false)
                .whenComplete((lost, failure) -> context.locked(() -> {
                    deliveries.forEach(delivery -> delivery.renewing = false);
                    if (failure == null) {
                        renewed(feed.queue, deliveries, lost, sentAt);
                    } else {
                        context.observer().storeFailed(feed.queue.timer.name());
                        // They cannot begin without the store's word, and would hold up those of other shards.
                        handBackIf(feed.queue.waiting, delivery -> delivery.feed == feed);
                    }
                }));
    }

    private void renewed(TimerQueue queue, List<Delivery> deliveries, Set<Lease> lost, long sentAt) {
        long now = context.now();
        for (Delivery delivery : deliveries) {
            // An answer that is older than a lease, as after a freeze of this JVM, vouches for nothing.
            delivery.checkedAt = now - sentAt < lease / 2 ? now : sentAt;
            if (lost.contains(delivery.claim().lease())) {
                delivery.lose(now);
            } else {
                delivery.leasedAt = sentAt;
            }
        }
        if (!lost.isEmpty()) {
            handBackIf(queue.waiting, delivery -> delivery.lostAs != null);
            handBackIf(queue.suspects, delivery -> delivery.lostAs != null);
        }
        workers.wakeOne(now);
    }
}
