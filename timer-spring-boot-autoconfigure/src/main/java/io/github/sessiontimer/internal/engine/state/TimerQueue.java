package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Turns;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * This instance's state for one timer: the deliveries that wait for a worker, the shards that wait for a poll, and how
 * slow the handlers are. Guarded by the engine's lock.
 */
public final class TimerQueue {

    /** An instance claims no more than its workers can begin within this time, and leaves the rest to others. */
    public static final long HORIZON = TimeUnit.MILLISECONDS.toNanos(40);

    public final TimerDefinition timer;

    /** The stages that this instance listens to. With none, its polls only sweep. */
    public final Set<String> stages;

    /** Whether its listeners return futures or publishers, and so are not expected to block. */
    public final boolean waitsWithoutThread;

    /** The most workers that the timer may hold. */
    public final int concurrency;

    /** How many of the instance's workers it leaves to timers that hold none. */
    public final int keptForTimers;

    public final BurstLimit burstLimit;
    public final List<TimerShard> shards;

    /** The shards on which something is due, in the order in which they get their polls. */
    public final Set<TimerShard> dueShards = new LinkedHashSet<>();

    /** The groups of which the instance holds anything. Only {@link WaitingDeliveries} changes these three and their bytes. */
    public final Map<String, GroupLoad> groups = new HashMap<>();

    /** Those with deliveries that wait, the one whose turn was longest ago first. */
    public final Set<GroupLoad> line = new LinkedHashSet<>();

    public final Deque<Delivery> suspects = new ArrayDeque<>();
    public long waitingBytes;

    public int running;

    /** How many of its settlements wait for a calendar. */
    public int waitingForCalendar;

    /** The shards on which, by their last poll, something waits in a group's queue. */
    public final BitSet shardsWithGroups = new BitSet();

    /** Its place in the line of timers of the same priority. Only {@link PollSchedule} sets it. */
    long placeInLine;

    /** When a poll last had to go without room, or to wait, because of busy workers or {@code max-rate}. */
    public long heldBackAt;

    /** Handlers count as slow until they have shown otherwise. */
    private long averageHandlerNanos = HORIZON;

    /** {@code sharesWorkers} says whether the instance listens to other timers too. */
    public TimerQueue(WatchedTimer watched, int workers, boolean sharesWorkers, int shards, long now) {
        this.timer = watched.timer();
        this.stages = Set.copyOf(watched.stages());
        this.waitsWithoutThread = watched.waitsWithoutThread();
        // By default a timer leaves an eighth of the workers to the others. One that was given all may take all.
        int kept = Turns.kept(workers, sharesWorkers);
        this.concurrency = timer.concurrency() > 0 ? timer.concurrency() : workers - kept * Math.max(1, workers / 8);
        this.keptForTimers = concurrency < workers ? kept : 0;
        this.burstLimit = new BurstLimit(timer.maxRate(), shards, now);
        this.heldBackAt = now;
        this.shards = IntStream.range(0, shards)
                .mapToObj(shard -> new TimerShard(this, shard, now))
                .toList();
    }

    public boolean isListenedTo() {
        return !stages.isEmpty();
    }

    public boolean hasGroups() {
        return !shardsWithGroups.isEmpty() || groups.size() > (groups.containsKey(Turns.NO_GROUP) ? 1 : 0);
    }

    /** Returns how many of the timer's workers are kept for groups that hold none. */
    public int keptForGroups() {
        return Turns.kept(concurrency, hasGroups());
    }

    /** Returns whether so many deliveries within one horizon are more than {@code max-rate} allows. */
    public boolean exceedsRate(int deliveries) {
        return timer.maxRate() > 0 && deliveries > timer.maxRate() * (HORIZON / 1e9);
    }

    public GroupLoad group(String name) {
        return groups.computeIfAbsent(name, GroupLoad::new);
    }

    public int runningIn(String name) {
        GroupLoad group = groups.get(name);
        return group == null ? 0 : group.running;
    }

    public void forgetIfIdle(GroupLoad group) {
        if (group.running == 0 && group.waiting.isEmpty()) {
            groups.remove(group.name);
        }
    }

    public void recordHandlerTime(long nanos) {
        averageHandlerNanos += (Math.min(nanos, 2 * HORIZON) - averageHandlerNanos) / 8;
    }

    /** Returns how much of one worker's horizon a delivery is expected to take: above 0, and at most 1. */
    public double cost() {
        return (double) Math.max(1000, Math.min(averageHandlerNanos, HORIZON)) / HORIZON;
    }
}
