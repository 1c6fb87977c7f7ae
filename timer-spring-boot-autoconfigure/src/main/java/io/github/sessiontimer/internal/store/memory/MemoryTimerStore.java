package io.github.sessiontimer.internal.store.memory;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.CalendarNeededException;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.InstanceName;
import io.github.sessiontimer.internal.store.StoreClock;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.Transaction;
import io.github.sessiontimer.internal.store.marks.Mark;
import io.github.sessiontimer.internal.store.marks.MarkRefusedException;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps timers in this process, on the clock that it is given. Its futures are complete when they are returned. */
public final class MemoryTimerStore implements TimerStore {

    private final String namespace;
    private final MemoryClock clock;
    private final Map<String, TimerTable> tables = new HashMap<>();
    private final MemoryMarks marks = new MemoryMarks(this);
    private final Set<String> suspendedGroups = new HashSet<>();
    private long tickets;

    private volatile @Nullable HintListener listener;
    private @Nullable String instance;

    public MemoryTimerStore(String namespace, InstantSource clock) {
        this.namespace = namespace;
        this.clock = new MemoryClock(clock);
    }

    @Override
    public int shards() {
        return 1;
    }

    @Override
    public int shardOf(String sessionId) {
        return 0;
    }

    @Override
    public CompletableFuture<List<Object>> apply(Change change) {
        try {
            return atomically(now -> apply(change, now));
        } catch (CalendarNeededException | MarkRefusedException e) {
            return failedFuture(e);
        }
    }

    private List<Object> apply(Change change, long now) {
        Mark mark = change.mark();
        if (mark != null) {
            marks.check(mark, now);
        }
        Transaction transaction =
                new Transaction(now, ++tickets, timer -> table(timer).get(change.sessionId()));
        List<Object> results = transaction.apply(change);
        transaction.updates().values().forEach(update -> table(update.timer()).store(change.sessionId(), update, now));
        if (mark != null) {
            marks.save(mark, now);
        }
        return results;
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        return atomically(now -> new MemoryPoll(table(poll.timer()), poll, suspendedGroups, now).run());
    }

    @Override
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        return atomically(now -> {
            TimerTable table = table(timer);
            Set<LeaseId> lost = new HashSet<>();
            long endsAt = now + Micros.of(extension);
            for (LeaseId lease : leases) {
                Entry entry = table.get(lease.sessionId()).copy();
                boolean held = entry.isHeldUnder(lease.token());
                if (held) {
                    requireNonNull(entry.head()).lease =
                            requireNonNull(entry.lease()).renewed(endsAt, renewal);
                    table.put(lease.sessionId(), entry, now);
                } else {
                    lost.add(lease);
                }
                // A handler keeps its turn after a stop. A claim that was never confirmed has none.
                if (lease.token().equals(table.turn)) {
                    table.turnEnds = held || renewal != Lease.Renewal.CONFIRM ? endsAt : 0;
                }
            }
            return lost;
        });
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        return CompletableFuture.allOf(atomically(now -> table(timer).pacedUntil -= claims * 1e6 / timer.maxRate()));
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return atomically(now -> {
            marks.sweep(now);
            return timers.stream()
                    .map(watched -> table(watched.timer()).untilWork(watched, suspendedGroups, now))
                    .toList();
        });
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return atomically(now -> timers.stream()
                .collect(Collectors.toMap(
                        TimerDefinition::name, timer -> table(timer).counts(now, suspendedGroups))));
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return atomically(now -> table(timer).counts(now, suspendedGroups));
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return atomically(now -> {
                    TimerTable table = table(timer);
                    table.suspended = suspended;
                    table.wakeAt = now;
                    return table;
                })
                .thenAccept(table -> {});
    }

    @Override
    public CompletableFuture<Set<String>> suspendGroup(
            String group, int shard, boolean suspended, List<TimerDefinition> timers) {
        return atomically(now -> {
            if (!suspended) {
                suspendedGroups.remove(group);
                tables.values().forEach(table -> table.wakeAt = now);
            } else if (suspendedGroups.size() < MAX_SUSPENDED_GROUPS) {
                suspendedGroups.add(group);
            }
            return Set.copyOf(suspendedGroups);
        });
    }

    @Override
    public CompletableFuture<Set<String>> suspendedGroups(int shard) {
        return atomically(now -> Set.copyOf(suspendedGroups));
    }

    /** No other release shares this store. */
    @Override
    public Set<String> undeclaredTimers(int shard) {
        return Set.of();
    }

    @Override
    public CompletableFuture<Set<String>> readUndeclaredTimers(int shard) {
        return completedFuture(Set.of());
    }

    @Override
    public TimerSearch search() {
        return new MemorySearch(this, namespace);
    }

    @Override
    public void listen(HintListener newListener) {
        listener = newListener;
    }

    @Override
    public Marks marks() {
        return marks;
    }

    @Override
    public StoreClock clock() {
        return clock;
    }

    @Override
    public void close() {}

    TimerTable table(TimerDefinition timer) {
        return tables.computeIfAbsent(timer.storedAs(), name -> new TimerTable(new MemoryHistory(this::instance)));
    }

    /** Named at its first use, which most stores never make. */
    private synchronized String instance() {
        if (instance == null) {
            instance = InstanceName.create();
        }
        return instance;
    }

    /** Runs a step at one reading of the clock, and sends its hints once the store's lock is free. */
    <T> CompletableFuture<T> atomically(Function<Long, T> step) {
        T result;
        Map<String, Long> hints = new HashMap<>();
        synchronized (this) {
            long now = clock.now();
            result = step.apply(now);
            tables.forEach((timer, table) -> {
                if (table.wakeAt != Long.MAX_VALUE) {
                    hints.put(timer, Math.max(0, table.wakeAt - now));
                    table.wakeAt = Long.MAX_VALUE;
                }
            });
        }
        HintListener current = listener;
        if (current != null) {
            hints.forEach((timer, micros) -> current.dueIn(timer, 0, micros));
        }
        return CompletableFuture.completedFuture(result);
    }
}
