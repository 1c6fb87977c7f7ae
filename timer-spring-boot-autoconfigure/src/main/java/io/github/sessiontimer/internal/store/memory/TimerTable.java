package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.LanePlace;
import io.github.sessiontimer.internal.store.search.Listed;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.internal.store.search.QueuePlace;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One timer's entries, their schedule and lanes, and what else the store keeps for the timer. */
final class TimerTable {

    final Lanes lanes = new Lanes();
    final GroupQueues queues = new GroupQueues();

    private final Map<Placement.Band, NavigableSet<TimerSearch.Position>> bands = new EnumMap<>(Placement.Band.class);
    private final Map<String, Entry> entries = new HashMap<>();

    final MemoryHistory history;
    boolean suspended;
    double pacedUntil;

    /** The token of an ordered timer's one delivery, and the end of its lease. */
    @Nullable
    String turn;

    long turnEnds;

    /** The earliest time at which something that was put can be claimed, since this was last reset. */
    long wakeAt = Long.MAX_VALUE;

    TimerTable(MemoryHistory history) {
        this.history = history;
    }

    Map<String, Entry> entries() {
        return Collections.unmodifiableMap(entries);
    }

    /** The caller must not change it. */
    Entry get(String sessionId) {
        return Objects.requireNonNullElseGet(entries.get(sessionId), Entry::new);
    }

    void store(String sessionId, Transaction.Update update, long now) {
        // What is forgotten goes in passing, as it may in Redis.
        if (update.changesEntry() || get(sessionId).isForgotten(now)) {
            put(sessionId, update.entry(), now);
        }
        history.write(sessionId, update, now);
    }

    void put(String sessionId, Entry entry, long now) {
        lanes.move(sessionId, LanePlace.of(get(sessionId)), LanePlace.of(entry));
        queues.move(sessionId, QueuePlace.of(get(sessionId)), QueuePlace.of(entry), now);
        place(sessionId, get(sessionId), NavigableSet::remove);
        place(sessionId, entry, NavigableSet::add);
        if (entry.isForgotten(0)) {
            entries.remove(sessionId);
            return;
        }
        entries.put(sessionId, entry);
        Countdown head = entry.head();
        if (head != null && head.lease == null && !head.isPaused()) {
            wakeAt = Math.min(wakeAt, head.claimableAt());
        }
    }

    private void place(
            String sessionId,
            Entry entry,
            BiConsumer<NavigableSet<TimerSearch.Position>, TimerSearch.Position> action) {
        Placement placement = Placement.of(entry);
        if (placement != null) {
            action.accept(band(placement.band()), new TimerSearch.Position(placement.time(), 0, sessionId));
        }
    }

    NavigableSet<TimerSearch.Position> band(Placement.Band band) {
        return bands.computeIfAbsent(band, unused -> new TreeSet<>());
    }

    static long firstTime(NavigableSet<TimerSearch.Position> waiting) {
        return waiting.isEmpty() ? Poll.NEVER : waiting.first().time();
    }

    /** Returns when there is next something to claim outside the groups' queues, for a caller that accepts some groups. */
    long nextRestAt(WatchedTimer watched, boolean withSuspects, Predicate<String> accepts, long now) {
        long scheduled = Math.min(firstTime(band(Placement.Band.PENDING)), firstTime(band(Placement.Band.RETRYING)));
        return lanes.next(watched, withSuspects, accepts, now).stream()
                .mapToLong(part -> firstTime(part.waiting()))
                .reduce(scheduled != Poll.NEVER && accepts.test(Turns.NO_GROUP) ? scheduled : Poll.NEVER, Math::min);
    }

    /** Returns when there is next something to claim or a lease to recover. */
    long nextClaimAt(WatchedTimer watched, boolean withSuspects, Predicate<String> accepts, long now) {
        if (suspended || watched.stages().isEmpty()) {
            return Poll.NEVER;
        }
        boolean isGroupDue =
                queues.rotation().stream().anyMatch(group -> !group.equals(Turns.NO_GROUP) && accepts.test(group));
        return Math.min(
                Math.min(firstTime(band(Placement.Band.FIRING)), nextRestAt(watched, withSuspects, accepts, now)),
                isGroupDue ? now : queues.nextJoinAt());
    }

    /** Returns the span until a poll would have something to do. */
    long untilWork(WatchedTimer watched, Set<String> suspendedGroups, long now) {
        long time = firstTime(band(Placement.Band.ENDED)) <= now
                ? now
                : nextClaimAt(watched, true, group -> !suspendedGroups.contains(group), now);
        return time == Poll.NEVER ? time : Math.max(0, time - now);
    }

    void sweep(long now) {
        history.sweep(now);
        NavigableSet<TimerSearch.Position> ended = band(Placement.Band.ENDED);
        while (firstTime(ended) <= now) {
            put(ended.first().sessionId(), new Entry(), now);
        }
    }

    TimerCounts counts(long now, Set<String> suspendedGroups) {
        Map<TimerStatus.State, Long> counts = new EnumMap<>(TimerStatus.State.class);
        long backlog = 0;
        long oldest = Math.min(now, firstTime(band(Placement.Band.FIRING)));
        long oldestSuspended = now;
        for (Entry entry : entries.values()) {
            for (Listed listed : Listed.of(entry)) {
                counts.merge(listed.state(), 1L, Long::sum);
                boolean pending = listed.state() == TimerStatus.State.PENDING;
                backlog += pending && listed.time() <= now ? 1 : 0;
                if (!pending && listed.state() != TimerStatus.State.RETRYING) {
                    continue;
                }
                String group = listed.countdown().group;
                // An ordered timer's retry is in the schedule, and always counts, as it holds up all others.
                if (group != null && suspendedGroups.contains(group) && !listed.scheduled()) {
                    oldestSuspended = Math.min(oldestSuspended, listed.time());
                } else {
                    oldest = Math.min(oldest, listed.time());
                }
            }
        }
        return new TimerCounts(
                counts.getOrDefault(TimerStatus.State.PENDING, 0L),
                counts.getOrDefault(TimerStatus.State.FIRING, 0L) + counts.getOrDefault(TimerStatus.State.RETRYING, 0L),
                counts.getOrDefault(TimerStatus.State.DEAD, 0L),
                backlog,
                Micros.toDuration(now - oldest),
                suspended,
                counts.getOrDefault(TimerStatus.State.PAUSED, 0L),
                Micros.toDuration(oldestSuspended < oldest ? now - oldestSuspended : 0));
    }
}
