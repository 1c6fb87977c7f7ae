package io.github.sessiontimer.internal.engine.polling;

import io.github.sessiontimer.internal.engine.state.Delivery;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.SentPoll;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.engine.workers.WaitingDeliveries;
import io.github.sessiontimer.internal.engine.workers.Worker;
import io.github.sessiontimer.internal.engine.workers.Workers;
import io.github.sessiontimer.internal.store.poll.GroupRooms;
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
 * <p><b>Kept workers.</b> That room leaves out the workers that are {@linkplain Turns#kept kept}. Once it is used up,
 * there is still room for groups that hold no worker, and then for timers that hold none. What cannot have such a worker
 * does not count against it, so a backlog whose handlers hang shuts nobody out.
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

    /** Handlers that hold no thread can be thousands, so the payloads of one timer's get only a share of the heap. */
    private static final long MAX_RUNNING_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private static final int SMALL_ROOM = 16;

    /** What one poll may claim. */
    record Allowance(int room, GroupRooms groupRooms, int bytes) {
        static final Allowance NONE = new Allowance(0, GroupRooms.UNLIMITED, MIN_POLL_BYTES);

        boolean hasRoomFor(String group) {
            return room > 0 && groupRooms.of(group) > 0;
        }
    }

    private final Map<TimerQueue, TimerUsage> usages = new LinkedHashMap<>();

    /** By priority, the workers that expected deliveries will take. With these sums, no poll has to visit all timers. */
    private final NavigableMap<Integer, Double> expectedWorkers = new TreeMap<>();

    /** The same for {@link TimerUsage#firsts}. */
    private final NavigableMap<Integer, Double> firstsWorkers = new TreeMap<>();

    /** The same for the timers that hold no worker. */
    private final NavigableMap<Integer, Double> idleTimersWorkers = new TreeMap<>();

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
            Delivery delivery = Objects.requireNonNull(worker.delivery);
            usageOf(delivery.timerShard.queue).countRunning(delivery, now - worker.begunAt);
        }
        waiting.queues().forEach(queue -> usageOf(queue).countWaiting());
        context.schedule().inFlight().forEach(this::count);
        usages.forEach((queue, usage) -> {
            busyWorkers += Math.min(queue.concurrency, usage.running);
            addToSums(queue, usage, 1);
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
            usageOf(queue).countAskedFor(age < TimerQueue.HORIZON ? sent.poll().room() : 0);
        }
    }

    /**
     * Returns what one poll may claim, and counts it as taken.
     *
     * @param takeAll false to leave room for the polls of other timers and shards, unless this one has a backlog
     */
    Allowance reserve(TimerShard timerShard, boolean takeAll) {
        TimerQueue queue = timerShard.queue;
        TimerUsage usage = usageOf(queue);
        Allowance most = mostFor(queue);
        int room = most.room();
        long freeBytes = freeBytes(queue, usage);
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
        addToSums(queue, usage, -1);
        usage.countAskedFor(room);
        usage.bytes += bytes;
        addToSums(queue, usage, 1);
        return new Allowance(room, most.groupRooms(), bytes);
    }

    /** Returns the most that the workers allow a poll of this timer, and counts nothing as taken. */
    Allowance mostFor(TimerQueue queue) {
        if (queue.timer.priority() < minPriority) {
            return Allowance.NONE;
        }
        TimerUsage own = usageOf(queue);
        int room = roomOf(
                own, freeWorkers(queue, own, expectedWorkers, own.expected) - queue.keptForGroups(), own.expected);
        if (room > 0) {
            GroupRooms rooms = own.roomsWithinLimit();
            // With workers to spare, one slow handler would otherwise cost its group its whole share of the rate.
            return new Allowance(room, queue.exceedsRate(room) ? rooms.inPlainTurns() : rooms, MIN_POLL_BYTES);
        }
        double spare = 0;
        if (queue.keptForGroups() > 0) {
            spare = Math.min(1 - own.firsts * queue.cost(), freeWorkers(queue, own, firstsWorkers, own.firsts));
        }
        if (queue.keptForTimers > 0 && queue.running == 0) {
            spare = Math.max(spare, Math.min(1, workers - busyWorkers) - sumFrom(idleTimersWorkers, queue));
        }
        room = roomOf(own, spare, own.firsts);
        if (room == 0) {
            return Allowance.NONE;
        }
        return new Allowance(room, queue.hasGroups() ? own.roomsForFirsts() : own.roomsWithinLimit(), MIN_POLL_BYTES);
    }

    private double freeWorkers(TimerQueue queue, TimerUsage own, NavigableMap<Integer, Double> toCome, int ownToCome) {
        return Math.min(
                workers - queue.keptForTimers - busyWorkers - sumFrom(toCome, queue),
                queue.concurrency - own.running - ownToCome * queue.cost());
    }

    private int roomOf(TimerUsage own, double freeWorkers, int ownToCome) {
        return Math.max(0, Math.min(own.deliveriesFor(freeWorkers), MAX_BATCHES * batchSize - ownToCome));
    }

    private static double sumFrom(NavigableMap<Integer, Double> byPriority, TimerQueue queue) {
        double sum = 0;
        for (double each : byPriority.tailMap(queue.timer.priority(), true).values()) {
            sum += each;
        }
        return sum;
    }

    /** With the sign -1, takes the usage out of the sums again. */
    private void addToSums(TimerQueue queue, TimerUsage usage, int sign) {
        int priority = queue.timer.priority();
        takenBytes += sign * usage.bytes;
        expectedWorkers.merge(priority, sign * usage.workersFor(usage.expected), Double::sum);
        firstsWorkers.merge(priority, sign * usage.workersFor(usage.firsts), Double::sum);
        if (queue.running == 0) {
            idleTimersWorkers.merge(priority, sign * usage.workersFor(usage.expected), Double::sum);
        }
    }

    private long freeBytes(TimerQueue queue, TimerUsage own) {
        if (queue.waitsWithoutThread && own.runningBytes + own.bytes > MAX_RUNNING_BYTES) {
            return 0;
        }
        return Math.min(WaitingDeliveries.MAX_BYTES - takenBytes, WaitingDeliveries.MAX_BYTES / 2 - own.bytes);
    }

    private TimerUsage usageOf(TimerQueue queue) {
        return usages.computeIfAbsent(queue, TimerUsage::new);
    }
}
