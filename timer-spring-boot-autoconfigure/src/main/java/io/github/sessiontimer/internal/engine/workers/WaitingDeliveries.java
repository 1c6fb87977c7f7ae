package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.Endings;
import io.github.sessiontimer.internal.engine.state.GroupLoad;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The deliveries that are claimed and wait for a worker, and the rule for which begins next. Every method is called
 * with the engine's lock held.
 *
 * <p>{@linkplain Delivery#isSuspect() Suspects} run one at a time, so that if the instance dies again, only one of
 * them is blamed.
 */
public final class WaitingDeliveries {

    public static final int MAX_BYTES = 8 << 20;

    /** A delivery that the store has not confirmed within this time does not begin until it has. */
    static final long CONFIRMED_FOR = TimeUnit.MILLISECONDS.toNanos(100);

    /**
     * The next suspect waits until the store knows how the last one ended, so that a crash cannot be held against both.
     * It waits no longer than this, or a shard that is away would hold up the suspects of all others.
     */
    private static final long SUSPECT_SETTLE_WAIT = TimeUnit.SECONDS.toNanos(1);

    /** Only the timers that have something waiting. */
    private final List<TimerQueue> queues = new ArrayList<>();

    private final int workers;
    private int running;
    private long bytes;
    private boolean closed;

    /** The lease of the last suspect that began, until it is settled. */
    private @Nullable LeaseId currentSuspect;

    private OptionalLong currentSuspectEndedAt = OptionalLong.empty();

    public WaitingDeliveries(int workers) {
        this.workers = workers;
    }

    public List<TimerQueue> queues() {
        return List.copyOf(queues);
    }

    public boolean isEmpty() {
        return queues.isEmpty();
    }

    /** While one waits here, the instance claims no further suspect, and leaves those to the others. */
    public boolean hasSuspect() {
        return queues.stream().anyMatch(queue -> !queue.suspects.isEmpty());
    }

    /** Hands the delivery back instead if the engine is stopping, or if a late reply has brought too many bytes. */
    public void add(Delivery delivery) {
        if (closed || bytes + delivery.payloadBytes() > MAX_BYTES) {
            delivery.end(Endings.HANDED_BACK);
            return;
        }
        TimerQueue queue = delivery.timerShard.queue;
        if (holdsNothing(queue)) {
            queues.add(queue);
        }
        if (delivery.isSuspect()) {
            queue.suspects.add(delivery);
        } else {
            GroupLoad group = queue.group(delivery.groupName());
            group.waiting.add(delivery);
            queue.line.add(group);
        }
        queue.waitingBytes += delivery.payloadBytes();
        bytes += delivery.payloadBytes();
    }

    /** Returns the delivery that should begin next: by priority, then suspects first, then by the fewest workers held. */
    @Nullable
    Delivery peek(long now) {
        Delivery best = null;
        for (int i = 0; i < queues.size(); i++) {
            Delivery first = firstOf(queues.get(i), now);
            if (first != null && (best == null || goesBefore(first, best))) {
                best = first;
            }
        }
        return best;
    }

    private @Nullable Delivery firstOf(TimerQueue queue, long now) {
        int free = workers - running;
        if (queue.running >= queue.concurrency || !Turns.mayTake(queue.running, free, queue.keptForTimers)) {
            return null;
        }
        int freeForTimer =
                Math.min(queue.concurrency - queue.running, free - (queue.running == 0 ? 0 : queue.keptForTimers));
        Delivery suspect = queue.suspects.peekFirst();
        if (suspect != null
                && maySuspectBegin(now)
                && mayGroupTake(queue, queue.runningIn(suspect.groupName()), freeForTimer)) {
            return suspect;
        }
        GroupLoad fewest = null;
        for (GroupLoad group : queue.line) {
            if ((fewest == null || group.running < fewest.running)
                    && now - group.waiting.getFirst().confirmedAt <= CONFIRMED_FOR) {
                fewest = group;
            }
            if (fewest != null && fewest.running == 0) {
                break;
            }
        }
        return fewest != null && mayGroupTake(queue, fewest.running, freeForTimer) ? fewest.waiting.getFirst() : null;
    }

    private static boolean mayGroupTake(TimerQueue queue, int held, int free) {
        int limit = queue.timer.groupConcurrency();
        return (limit == 0 || held < limit) && Turns.mayTake(held, free, queue.keptForGroups());
    }

    private boolean maySuspectBegin(long now) {
        return currentSuspect == null || now - currentSuspectEndedAt.orElse(now) > SUSPECT_SETTLE_WAIT;
    }

    private static boolean goesBefore(Delivery a, Delivery b) {
        if (a.timer().priority() != b.timer().priority()) {
            return a.timer().priority() > b.timer().priority();
        }
        if (a.isSuspect() != b.isSuspect()) {
            return a.isSuspect();
        }
        int moreWorkers = a.timerShard.queue.running - b.timerShard.queue.running;
        return moreWorkers != 0 ? moreWorkers < 0 : a.receivedAt - b.receivedAt < 0;
    }

    /** Takes out the delivery that {@link #peek} has just returned. */
    void begin(Delivery delivery) {
        TimerQueue queue = delivery.timerShard.queue;
        GroupLoad group = queue.group(delivery.groupName());
        (delivery.isSuspect() ? queue.suspects : group.waiting).removeFirst();
        queue.line.remove(group);
        if (!group.waiting.isEmpty()) {
            queue.line.add(group);
        }
        removed(delivery);
        if (holdsNothing(queue)) {
            queues.remove(queue);
        }
        running++;
        queue.running++;
        group.running++;
        if (delivery.isSuspect()) {
            currentSuspect = delivery.claim().lease();
            currentSuspectEndedAt = OptionalLong.empty();
        }
    }

    public void ended(Delivery delivery, long now) {
        TimerQueue queue = delivery.timerShard.queue;
        GroupLoad group = queue.group(delivery.groupName());
        running--;
        queue.running--;
        group.running--;
        queue.forgetIfIdle(group);
        if (delivery.isSuspect()) {
            currentSuspectEndedAt = OptionalLong.of(now);
        }
    }

    public void settled(LeaseId lease) {
        if (lease.equals(currentSuspect)) {
            currentSuspect = null;
        }
    }

    /** Gives some of a timer's waiting deliveries back to the store, for any instance to claim. */
    void handBack(TimerQueue queue, Predicate<Delivery> which) {
        Predicate<Delivery> leaves = delivery -> {
            boolean isMeant = which.test(delivery);
            if (isMeant) {
                removed(delivery);
                delivery.end(Endings.HANDED_BACK);
            }
            return isMeant;
        };
        queue.suspects.removeIf(leaves);
        queue.line.removeIf(group -> {
            group.waiting.removeIf(leaves);
            queue.forgetIfIdle(group);
            return group.waiting.isEmpty();
        });
        if (holdsNothing(queue)) {
            queues.remove(queue);
        }
    }

    /** Hands back everything, and whatever is added later. */
    public void close() {
        closed = true;
        queues().forEach(queue -> handBack(queue, delivery -> true));
    }

    private void removed(Delivery delivery) {
        delivery.timerShard.queue.waitingBytes -= delivery.payloadBytes();
        bytes -= delivery.payloadBytes();
    }

    private static boolean holdsNothing(TimerQueue queue) {
        return queue.line.isEmpty() && queue.suspects.isEmpty();
    }
}
