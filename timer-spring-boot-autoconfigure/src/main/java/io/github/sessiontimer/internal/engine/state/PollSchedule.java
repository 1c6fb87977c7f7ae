package io.github.sessiontimer.internal.engine.state;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Knows which {@link TimerShard}s need a poll, and when. Every method is called with the engine's lock held.
 *
 * <p>A timer shard with nothing to do is in none of the collections here, so idle timers cost the poller nothing. A
 * hint, a look or a poll's reply makes it <em>upcoming</em>. When its time comes it is <em>due</em>, and waits in line
 * for room. It is <em>urgent</em> if it needs a poll with or without room, as when it has something to settle. After a
 * failed poll it is <em>on hold</em> until a look at its shard, or another of its polls, is answered. It is <em>passing
 * over</em> groups while they have something due there and no room.
 */
public final class PollSchedule {

    /** Times are compared by their difference, which a span of centuries would make overflow. */
    private static final long MAX_MICROS = TimeUnit.DAYS.toMicros(100 * 365);

    private static final Comparator<TimerQueue> BY_PRIORITY = Comparator.comparingInt(
                    (TimerQueue queue) -> queue.timer.priority())
            .reversed();

    private final NavigableSet<TimerShard> upcoming = new TreeSet<>(PollSchedule::byDueTime);

    /** The timers with due shards: by priority, and then in turn. */
    private final NavigableSet<TimerQueue> dueTimers =
            new TreeSet<>(BY_PRIORITY.thenComparingLong(queue -> queue.placeInLine));

    private final Set<TimerShard> urgent = new LinkedHashSet<>();
    private final Set<TimerShard> onHold = new HashSet<>();
    /** With the groups that had no room in their last poll. The one that has waited longest is the first. */
    private final Map<TimerShard, Set<String>> passingOver = new LinkedHashMap<>();

    private final Map<String, SentPoll> inFlightByToken = new HashMap<>();
    private final Alarm alarm;

    private long lastPlaceInLine;
    private int unsettled;

    public PollSchedule(Alarm alarm) {
        this.alarm = alarm;
    }

    private static int byDueTime(TimerShard a, TimerShard b) {
        if (a.dueAt != b.dueAt) {
            return Long.signum(a.dueAt - b.dueAt);
        }
        return a.queue == b.queue
                ? Integer.compare(a.shard, b.shard)
                : a.timer().name().compareTo(b.timer().name());
    }

    /** Notes that something falls due so many microseconds after {@code from}. Of several times the earliest counts. */
    public void expect(TimerShard timerShard, long from, long micros) {
        long time = from + TimeUnit.MICROSECONDS.toNanos(Math.min(micros, MAX_MICROS));
        if (onHold.contains(timerShard)
                || timerShard.queue.dueShards.contains(timerShard)
                || (time - timerShard.dueAt >= 0 && upcoming.contains(timerShard))) {
            return;
        }
        upcoming.remove(timerShard);
        timerShard.dueAt = time;
        upcoming.add(timerShard);
        if (upcoming.first() == timerShard) {
            alarm.ring();
        }
    }

    /** Asks for a poll whether or not there is room. If one is in flight, its reply decides instead. */
    public void pollSoon(TimerShard timerShard) {
        if (timerShard.pollsInFlight == 0 && !onHold.contains(timerShard) && urgent.add(timerShard)) {
            alarm.ring();
        }
    }

    public void settleSoon(TimerShard timerShard, PendingSettlement settlement) {
        timerShard.unsettled.add(settlement);
        unsettled++;
        pollSoon(timerShard);
    }

    /** Moves on what has fallen due. */
    public void advanceTo(long now) {
        while (!upcoming.isEmpty() && upcoming.first().dueAt - now <= 0) {
            makeDue(upcoming.first());
        }
    }

    private void makeDue(TimerShard timerShard) {
        upcoming.remove(timerShard);
        TimerQueue queue = timerShard.queue;
        if (!queue.isListenedTo() || timerShard.lastPollFailed) {
            pollSoon(timerShard);
        } else if (queue.dueShards.add(timerShard) && queue.dueShards.size() == 1) {
            joinLine(queue);
        }
    }

    public void passedOver(TimerShard timerShard, Set<String> groups) {
        passingOver.put(timerShard, groups);
    }

    public boolean isPassingOver() {
        return !passingOver.isEmpty();
    }

    /** Makes a shard due whose groups have room again. It takes one for each timer, as that may use up all the room. */
    public void returnToPassedOver(Function<TimerQueue, Predicate<String>> hasRoom) {
        Map<TimerQueue, Predicate<String>> rooms = new HashMap<>();
        passingOver.entrySet().removeIf(passed -> {
            TimerShard timerShard = passed.getKey();
            boolean returns = passed.getValue().stream().anyMatch(rooms.computeIfAbsent(timerShard.queue, hasRoom));
            if (returns) {
                rooms.put(timerShard.queue, group -> false);
                timerShard.hasBacklog = true;
                makeDue(timerShard);
            }
            return returns;
        });
    }

    /** Returns them by priority, then by the fewest workers held, and then in turn. */
    public List<TimerQueue> dueTimers() {
        List<TimerQueue> sorted = new ArrayList<>(dueTimers);
        sorted.sort(BY_PRIORITY.thenComparingInt(queue -> queue.running));
        return sorted;
    }

    public List<TimerShard> urgent() {
        return List.copyOf(urgent);
    }

    public Collection<SentPoll> inFlight() {
        return inFlightByToken.values();
    }

    /**
     * Notes that a poll leaves. What was expected is forgotten here, and not when the reply comes, so that a hint that
     * overtakes the reply is kept. A due shard keeps its place in line if the poll has no room.
     */
    public void sent(SentPoll sent) {
        TimerShard timerShard = sent.timerShard();
        inFlightByToken.put(sent.poll().token(), sent);
        timerShard.pollsInFlight++;
        timerShard.polledAt = sent.sentAt();
        urgent.remove(timerShard);
        upcoming.remove(timerShard);
        if (sent.poll().room() > 0) {
            leaveLine(timerShard);
        }
    }

    public void answered(SentPoll sent) {
        TimerShard timerShard = ended(sent);
        unsettled -= sent.settling().size();
        endHold(timerShard);
        if (!timerShard.unsettled.isEmpty()) {
            pollSoon(timerShard);
        }
    }

    /** Puts the timer shard on hold. Its settlements go again with its next poll: their tokens make that harmless. */
    public void failed(SentPoll sent) {
        TimerShard timerShard = ended(sent);
        for (int i = sent.settling().size() - 1; i >= 0; i--) {
            PendingSettlement settlement = sent.settling().get(i);
            settlement.sentBefore = true;
            timerShard.unsettled.addFirst(settlement);
        }
        upcoming.remove(timerShard);
        urgent.remove(timerShard);
        leaveLine(timerShard);
        onHold.add(timerShard);
    }

    /** Lets a timer shard whose poll failed try again. */
    public void endHold(TimerShard timerShard) {
        if (timerShard.pollsInFlight == 0 && onHold.remove(timerShard)) {
            pollSoon(timerShard);
        }
    }

    /**
     * Returns the time until the first upcoming timer shard is due or a {@link BurstLimit} lets a due one go, or {@link
     * Long#MAX_VALUE}.
     */
    public long untilNextDue(long now) {
        long until = upcoming.isEmpty() ? Long.MAX_VALUE : upcoming.first().dueAt - now;
        for (TimerQueue queue : dueTimers) {
            long untilToken = queue.burstLimit.untilToken(now);
            if (untilToken > 0) {
                until = Math.min(until, untilToken);
            }
        }
        return until;
    }

    /** Returns whether a due timer or group needs only room to be polled. */
    public boolean waitsForRoom(long now) {
        return isPassingOver() || dueTimers.stream().anyMatch(queue -> queue.burstLimit.untilToken(now) == 0);
    }

    /** Returns whether the store has confirmed every settlement, and no poll in flight may bring claims. */
    public boolean isSettled() {
        return unsettled == 0
                && inFlight().stream().allMatch(sent -> sent.poll().room() == 0);
    }

    /** Returns whether no poll is in flight, or needed even without room. */
    public boolean isQuiet() {
        return unsettled == 0 && inFlightByToken.isEmpty() && urgent.isEmpty();
    }

    private TimerShard ended(SentPoll sent) {
        inFlightByToken.remove(sent.poll().token());
        sent.timerShard().pollsInFlight--;
        return sent.timerShard();
    }

    /** Takes a shard out of its timer's line. If the timer has more due shards, it goes behind the other timers. */
    private void leaveLine(TimerShard timerShard) {
        TimerQueue queue = timerShard.queue;
        if (queue.dueShards.remove(timerShard)) {
            dueTimers.remove(queue);
            if (!queue.dueShards.isEmpty()) {
                joinLine(queue);
            }
        }
    }

    private void joinLine(TimerQueue queue) {
        queue.placeInLine = ++lastPlaceInLine;
        dueTimers.add(queue);
    }
}
