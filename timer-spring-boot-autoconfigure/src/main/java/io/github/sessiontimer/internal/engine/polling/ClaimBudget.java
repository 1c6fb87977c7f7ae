package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.SentPoll;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.engine.workers.WaitingDeliveries;
import io.github.sessiontimer.internal.engine.workers.Worker;
import io.github.sessiontimer.internal.engine.workers.Workers;
import io.github.sessiontimer.internal.store.poll.Poll;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * How much more this instance may claim, worked out for one turn of the poller. It looks only at what is running,
 * waiting or in flight.
 *
 * <p><b>Workers.</b> Each worker has one {@linkplain TimerQueue#HORIZON horizon} of time to give. Each delivery that is
 * running, waiting or asked for takes its timer's average handler time out of that. So slow handlers get no more than
 * the free workers, quick ones get whole batches, and no instance hoards. What a lower priority has waiting does not
 * count, since it will be overtaken.
 *
 * <p><b>Bytes.</b> The payloads that wait for a worker, and those that polls in flight may bring, stay within {@link
 * WaitingDeliveries#MAX_BYTES}. One timer gets at most half, so that its large payloads cannot shut out the others.
 */
final class ClaimBudget {

    /** The largest payload. The store never holds back a poll's first claim, so any poll may bring this much. */
    private static final int MIN_POLL_BYTES = 256 << 10;

    /**
     * A poll that is unanswered for this long stops counting, or a shard that hangs would hold up the others. If it
     * then brings more bytes than fit, {@link WaitingDeliveries} hands them back.
     */
    private static final long HANGING_AFTER = TimeUnit.MILLISECONDS.toNanos(250);

    /** One batch for the workers, and one for each poll that a backlog keeps in flight. */
    private static final int MAX_BATCHES = 1 + Poller.MAX_POLLS_IN_FLIGHT;

    private static final int SMALL_ROOM = 16;

    /** What one poll may claim. */
    record Allowance(int room, int bytes) {

        static final Allowance NONE = new Allowance(0, MIN_POLL_BYTES);
    }

    /** What one timer has taken of the budget. */
    private static final class Usage {
        /** In workers. */
        double running;

        /** Deliveries that wait, or have been asked for. */
        int expected;

        long bytes;
    }

    private final Map<TimerQueue, Usage> usages = new LinkedHashMap<>();

    /** By priority, the workers that expected deliveries will take. With the two sums, no poll has to visit all timers. */
    private final NavigableMap<Integer, Double> workersToCome = new TreeMap<>();

    private double busyWorkers;
    private long takenBytes;

    private final int workers;
    private final int batchSize;
    private final long now;

    /** Lower priorities than this get no room. */
    private int minPriority = Integer.MIN_VALUE;

    ClaimBudget(EngineContext context, Workers workers, WaitingDeliveries waiting, long now) {
        this.workers = workers.size();
        this.batchSize = Math.min(context.settings().batchSize(), Poll.MAX_BATCH);
        this.now = now;
        for (Worker worker : workers.running()) {
            TimerQueue queue = Objects.requireNonNull(worker.delivery).timerShard.queue;
            usageOf(queue).running += now - worker.begunAt > TimerQueue.HORIZON ? 1 : queue.cost();
        }
        for (TimerQueue queue : waiting.queues()) {
            usageOf(queue).expected += queue.waiting.size();
            usageOf(queue).bytes += queue.waitingBytes;
        }
        context.schedule().inFlight().forEach(this::count);
        usages.forEach((queue, usage) -> {
            busyWorkers += Math.min(queue.concurrency, usage.running);
            takenBytes += usage.bytes;
            addToCome(queue, workersToCome(queue, usage));
        });
    }

    private void count(SentPoll sent) {
        TimerQueue queue = sent.timerShard().queue;
        long age = now - sent.sentAt();
        if (age >= HANGING_AFTER || !queue.isListenedTo() || sent.timerShard().lastPollFailed) {
            return;
        }
        if (sent.poll().room() == 0) {
            // Its reply may tell of due timeouts, which come first for a worker that has become free meanwhile.
            minPriority = Math.max(minPriority, queue.timer.priority());
        } else {
            usageOf(queue).bytes += sent.poll().maxBytes();
            // Workers stand idle while they are kept for a poll, so a slow one loses them sooner than its bytes.
            usageOf(queue).expected += age < TimerQueue.HORIZON ? sent.poll().room() : 0;
        }
    }

    /**
     * Returns what one poll may claim, and counts it as taken.
     *
     * @param takeAll false to leave room for the polls of other timers and shards, unless this one has a backlog
     */
    Allowance reserve(TimerShard timerShard, boolean takeAll) {
        TimerQueue queue = timerShard.queue;
        Usage usage = usages.getOrDefault(queue, new Usage());
        int room = roomFor(queue, usage);
        long freeBytes = freeBytes(usage);
        if (room == 0 || freeBytes < MIN_POLL_BYTES || queue.burstLimit.untilToken(now) > 0) {
            queue.heldBackAt = now;
            return Allowance.NONE;
        }
        if (!takeAll && !timerShard.hasBacklog) {
            room = Math.min((room + 1) / 2, Math.max(SMALL_ROOM, 2 * timerShard.lastClaimed));
        }
        room = Math.min(room, queue.timer.ordered() ? 1 : batchSize);
        int bytes = timerShard.hasBacklog ? (int) Math.min(freeBytes, Poll.MAX_BYTES) : MIN_POLL_BYTES;
        queue.burstLimit.take(now);
        double toComeBefore = workersToCome(queue, usage);
        usages.put(queue, usage);
        usage.expected += room;
        usage.bytes += bytes;
        takenBytes += bytes;
        addToCome(queue, workersToCome(queue, usage) - toComeBefore);
        return new Allowance(room, bytes);
    }

    private int roomFor(TimerQueue queue, Usage own) {
        if (queue.timer.priority() < minPriority) {
            return 0;
        }
        double freeWorkers = workers - busyWorkers;
        for (double toCome : workersToCome.tailMap(queue.timer.priority(), true).values()) {
            freeWorkers -= toCome;
        }
        freeWorkers = Math.min(freeWorkers, queue.concurrency - own.running - own.expected * queue.cost());
        double deliveries = Math.ceil(freeWorkers / queue.cost() - 1e-6);
        return (int) Math.max(0, Math.min(deliveries, MAX_BATCHES * batchSize - own.expected));
    }

    /** What the timer's expected deliveries add to its running ones, within its concurrency. */
    private static double workersToCome(TimerQueue queue, Usage usage) {
        return Math.max(0, Math.min(queue.concurrency - usage.running, usage.expected * queue.cost()));
    }

    private void addToCome(TimerQueue queue, double more) {
        if (more > 0) {
            workersToCome.merge(queue.timer.priority(), more, Double::sum);
        }
    }

    private long freeBytes(Usage own) {
        return Math.min(WaitingDeliveries.MAX_BYTES - takenBytes, WaitingDeliveries.MAX_BYTES / 2 - own.bytes);
    }

    private Usage usageOf(TimerQueue queue) {
        return usages.computeIfAbsent(queue, unused -> new Usage());
    }
}
