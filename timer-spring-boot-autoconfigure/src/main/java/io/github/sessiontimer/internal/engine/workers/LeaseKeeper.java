package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.Endings;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.GroupLoad;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.model.Ending;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Looks after the deliveries that this instance holds, in rounds on the poller's thread. It renews their leases, which
 * also confirms that those that wait have not been stopped. It hands back what has waited too long, and interrupts
 * handlers that have run out of time.
 */
public final class LeaseKeeper {

    /** The time between rounds, while the instance holds anything. */
    private static final long ROUND_INTERVAL = TimeUnit.MILLISECONDS.toNanos(20);

    /** Early enough for the answer to be in before a waiting delivery's last confirmation is too old. */
    private static final long CONFIRM_AFTER = WaitingDeliveries.CONFIRMED_FOR / 2;

    private static final long HAND_BACK_AFTER = TimeUnit.MILLISECONDS.toNanos(500);

    /** How long an interrupted handler has to return, before its thread is given up. */
    private static final long ABANDON_AFTER = TimeUnit.SECONDS.toNanos(1);

    private final EngineContext context;
    private final Workers workers;
    private final WaitingDeliveries waiting;
    private final long lease;

    private long nextRoundAt;

    public LeaseKeeper(EngineContext context, Workers workers, WaitingDeliveries waiting) {
        this.context = context;
        this.workers = workers;
        this.waiting = waiting;
        this.lease = context.settings().lease().toNanos();
        this.nextRoundAt = context.now();
    }

    /** Returns how many nanoseconds after {@code now} the next turn is needed. */
    public long turn(long now) {
        workers.wakeForResumable(now);
        if (nextRoundAt - now > 0) {
            return nextRoundAt - now;
        }
        Map<TimerShard, List<Delivery>> toRenew = new LinkedHashMap<>();
        List<Worker> stuck = new ArrayList<>();
        boolean holding = context.locked(() -> {
            List<Worker> running = workers.running();
            running.forEach(worker -> checkRunning(worker, now, toRenew, stuck));
            waiting.queues().forEach(queue -> checkWaiting(queue, now, toRenew));
            // Time alone can let a delivery begin: a suspect's wait for the one before it runs out.
            workers.wakeOne(now);
            return !running.isEmpty() || !waiting.isEmpty();
        });
        stuck.forEach(this::abandon);
        toRenew.forEach((timerShard, deliveries) -> {
            for (int from = 0; from < deliveries.size(); from += Poll.MAX_BATCH) {
                renew(timerShard, deliveries.subList(from, Math.min(deliveries.size(), from + Poll.MAX_BATCH)), now);
            }
        });
        nextRoundAt = holding ? now + ROUND_INTERVAL : now;
        return holding ? ROUND_INTERVAL : Long.MAX_VALUE;
    }

    private void checkWaiting(TimerQueue queue, long now, Map<TimerShard, List<Delivery>> toRenew) {
        waiting.handBack(queue, delivery -> hasWaitedTooLong(delivery, now));
        for (GroupLoad group : queue.line) {
            group.waiting.forEach(delivery -> renewIf(now - delivery.confirmedAt > CONFIRM_AFTER, delivery, toRenew));
        }
        for (Delivery delivery : queue.suspects) {
            renewIf(now - delivery.confirmedAt > lease / 3, delivery, toRenew);
        }
    }

    /**
     * A delivery from a slow store stays while its renewal is in flight, or none would ever begin. One from a quick store
     * does not: its shard may have gone silent, and it would hold up the other shards' deliveries behind it.
     */
    private static boolean hasWaitedTooLong(Delivery delivery, long now) {
        boolean awaitsSlowStore = delivery.renewing && delivery.roundTrip > HAND_BACK_AFTER / 2;
        return !delivery.isSuspect() && !awaitsSlowStore && now - delivery.receivedAt > HAND_BACK_AFTER;
    }

    private void checkRunning(Worker worker, long now, Map<TimerShard, List<Delivery>> toRenew, List<Worker> stuck) {
        Delivery delivery = worker.delivery;
        long overrun = now - worker.begunAt - delivery.timer().handlerTimeout().toNanos();
        if (overrun > ABANDON_AFTER && worker.interruption != null && worker.thread != null) {
            stuck.add(worker);
        } else if (overrun > 0) {
            worker.interrupt(Worker.Interruption.TIMEOUT);
        }
        renewIf(now - delivery.confirmedAt > lease / 3, delivery, toRenew);
    }

    private static void renewIf(boolean needed, Delivery delivery, Map<TimerShard, List<Delivery>> toRenew) {
        if (needed && !delivery.renewing) {
            delivery.renewing = true;
            toRenew.computeIfAbsent(delivery.timerShard, unused -> new ArrayList<>())
                    .add(delivery);
        }
    }

    private void abandon(Worker worker) {
        Delivery delivery = worker.delivery;
        Throwable failure = worker.handlerTimeout(null);
        try (LogContext.Scope unused = context.failures().scopeOf(delivery)) {
            context.failures().handlerFailed(delivery, failure);
        }
        Ending ending = Endings.failed(failure, context.settings().random());
        context.locked(() -> workers.abandon(worker, ending, context.now()));
    }

    private void renew(TimerShard timerShard, List<Delivery> deliveries, long sentAt) {
        List<LeaseId> leases =
                deliveries.stream().map(delivery -> delivery.claim().lease()).toList();
        Duration extension = context.settings().lease();
        context.callStore(
                () -> context.store()
                        .renew(timerShard.timer(), timerShard.shard, leases, extension, Lease.Renewal.EXTEND),
                lost -> context.locked(() -> renewed(timerShard.queue, deliveries, lost, sentAt)),
                failure -> context.locked(() -> {
                    deliveries.forEach(delivery -> delivery.renewing = false);
                    context.observer().storeFailed(timerShard.timer().name());
                    workers.handBackAllOf(timerShard);
                }));
    }

    private void renewed(TimerQueue queue, List<Delivery> deliveries, Set<LeaseId> lost, long sentAt) {
        long now = context.now();
        for (Delivery delivery : deliveries) {
            delivery.renewing = false;
            // An answer that has taken much of a lease, as after a freeze of this JVM, says nothing about the present.
            delivery.confirmedAt = now - sentAt < lease / 2 ? now : sentAt;
            if (!lost.contains(delivery.claim().lease())) {
                delivery.leaseEndsAt = sentAt + lease;
            } else if (delivery.lostAs == null) {
                delivery.lostAs = Outcome.ofLoss(delivery.leaseEndsAt, now);
            }
        }
        if (!lost.isEmpty()) {
            waiting.handBack(queue, delivery -> delivery.lostAs != null);
        }
        workers.wakeOne(now);
    }
}
