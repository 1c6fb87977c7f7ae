package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.TimerCounts;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.WatchedTimer;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One timer's entries, and the sorted sets that list them. An entry is taken out with {@link #take}, changed, and put
 * back, so that no set holds one whose order has changed.
 */
final class TimerTable {

    private static final Comparator<Entry> BY_DEADLINE = Comparator.<Entry>comparingLong(entry -> entry.due)
            .thenComparingLong(entry -> entry.ticket)
            .thenComparing(entry -> entry.sessionId);
    private static final Comparator<Entry> BY_TIME =
            Comparator.<Entry>comparingLong(entry -> entry.at).thenComparing(entry -> entry.sessionId);

    /** What waits for its deadline, by stage; the empty string stands for an entry that names none. */
    final Map<String, NavigableSet<Entry>> waiting = new HashMap<>();

    final NavigableSet<Entry> leases = new TreeSet<>(BY_TIME);
    final NavigableSet<Entry> dead = new TreeSet<>(BY_TIME);
    private final NavigableSet<Entry> ended = new TreeSet<>(BY_TIME);
    private final Map<String, Entry> entries = new HashMap<>();

    final MemoryHistory history;

    boolean suspended;
    double pacedUntil;

    @Nullable
    String turn;

    long turnEnds;
    private long tickets;

    /** The earliest time at which something that was put can be claimed, since this was last reset. */
    long wake = Long.MAX_VALUE;

    TimerTable(MemoryHistory history) {
        this.history = history;
    }

    Stream<Entry> entries() {
        return entries.values().stream();
    }

    Entry take(String sessionId, long now) {
        Entry entry = entries.remove(sessionId);
        if (entry == null) {
            return new Entry(sessionId);
        }
        Set<Entry> index = indexOf(entry);
        if (index != null) {
            index.remove(entry);
        }
        return isForgotten(entry, now) ? new Entry(sessionId) : entry;
    }

    /** Returns a copy of what {@link #take} would, and leaves the table as it is. */
    Entry copyOf(String sessionId, long now) {
        Entry entry = entries.get(sessionId);
        return entry == null || isForgotten(entry, now) ? new Entry(sessionId) : entry.copy();
    }

    void put(Entry entry, long now) {
        if (isForgotten(entry, now)) {
            return;
        }
        entries.put(entry.sessionId, entry);
        Set<Entry> index = indexOf(entry);
        if (index != null) {
            index.add(entry);
            if (entry.state == Entry.State.PENDING || entry.state == Entry.State.RETRYING) {
                wake = Math.min(wake, entry.state == Entry.State.PENDING ? entry.due : entry.at);
            }
        }
    }

    /** Breaks ties between the equal deadlines of an ordered timer. */
    long ticket(TimerDefinition timer) {
        return timer.ordered() ? ++tickets : 0;
    }

    /** Returns the waiting entry that comes first among those of these stages. */
    @Nullable
    Entry firstWaiting(Collection<String> stages) {
        Entry first = null;
        for (String stage : stages) {
            NavigableSet<Entry> ofStage = waiting.get(stage);
            if (ofStage != null
                    && !ofStage.isEmpty()
                    && (first == null || BY_DEADLINE.compare(ofStage.first(), first) < 0)) {
                first = ofStage.first();
            }
        }
        return first;
    }

    /** Returns the span until a poll would have something to do. */
    long untilWork(WatchedTimer watched, long now) {
        if (!ended.isEmpty() && ended.first().at <= now) {
            return 0;
        }
        if (suspended || watched.stages().isEmpty()) {
            return Poll.NEVER;
        }
        Entry first = firstWaiting(watched.storedStages());
        long time = Math.min(first == null ? Poll.NEVER : first.due, leases.isEmpty() ? Poll.NEVER : leases.first().at);
        return time == Poll.NEVER ? time : Math.max(0, time - now);
    }

    void sweep(long now) {
        history.sweep(now);
        while (!ended.isEmpty() && ended.first().at <= now) {
            take(ended.first().sessionId, now);
        }
    }

    TimerCounts counts(long now) {
        long pending = 0;
        long backlog = 0;
        long oldest = leases.isEmpty() ? now : Math.min(now, leases.first().at);
        for (NavigableSet<Entry> ofStage : waiting.values()) {
            pending += ofStage.size();
            backlog += ofStage.stream().takeWhile(entry -> entry.due <= now).count();
            oldest = ofStage.isEmpty() ? oldest : Math.min(oldest, ofStage.first().due);
        }
        long paused = entries()
                .filter(entry -> entry.listedState() == TimerStatus.State.PAUSED)
                .count();
        return new TimerCounts(
                pending, leases.size(), dead.size(), backlog, Micros.toDuration(now - oldest), suspended, paused);
    }

    static boolean isForgotten(Entry entry, long now) {
        return entry.state == Entry.State.ENDED && entry.at <= now;
    }

    private @Nullable Set<Entry> indexOf(Entry entry) {
        return switch (entry.state) {
            case FIRING -> leases;
            case DEAD -> dead;
            case ENDED -> ended;
            case PENDING, RETRYING -> {
                if (entry.paused.isPresent()) {
                    yield null;
                }
                yield entry.state == Entry.State.RETRYING && !entry.parked
                        ? leases
                        : waiting.computeIfAbsent(
                                Objects.requireNonNullElse(entry.stage, ""), stage -> new TreeSet<>(BY_DEADLINE));
            }
        };
    }

    Optional<Entry> findDead(String sessionId) {
        return Optional.ofNullable(entries.get(sessionId)).filter(entry -> entry.state == Entry.State.DEAD);
    }
}
