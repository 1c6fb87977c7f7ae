package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.EventIds;
import io.github.sessiontimer.internal.store.HintListener;
import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.OpenTimeNeededException;
import io.github.sessiontimer.internal.store.OutboxStore;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.SkippedRowException;
import io.github.sessiontimer.internal.store.StoredDeadLetter;
import io.github.sessiontimer.internal.store.TimerCounts;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.WatchedTimer;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps timers in this process, on the clock that it is given. Its futures are complete when they are returned. */
public final class MemoryTimerStore implements TimerStore {

    private final String namespace;
    private final InstantSource clock;
    private final Map<String, TimerTable> tables = new HashMap<>();
    private final MemoryOutboxStore outbox = new MemoryOutboxStore(this::atomically, this::table);

    private volatile @Nullable HintListener listener;
    private @Nullable String instance;

    public MemoryTimerStore(String namespace, InstantSource clock) {
        this.namespace = namespace;
        this.clock = clock;
    }

    @Override
    public int shards() {
        return 1;
    }

    @Override
    public CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        try {
            return atomically(now -> {
                MemoryCall call = new MemoryCall(this::table, sessionId, commands, now);
                return call.row == null ? call.apply() : outbox.applyOnce(call.row, now, call);
            });
        } catch (OpenTimeNeededException | SkippedRowException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        return atomically(now -> new MemoryPoll(table(poll.timer()), poll, now).run());
    }

    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        return atomically(now -> {
            TimerTable table = table(timer);
            Set<Lease> lost = new HashSet<>();
            for (Lease lease : leases) {
                if (lease.token().equals(table.turn)) {
                    table.turnEnds = now + Micros.of(extension);
                }
                Entry entry = table.take(lease.sessionId(), now);
                if (entry.isHeldUnder(lease)) {
                    entry.at = now + Micros.of(extension);
                    entry.begun |= beginning;
                } else {
                    lost.add(lease);
                }
                table.put(entry, now);
            }
            return lost;
        });
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return atomically(now -> timers.stream()
                .map(watched -> table(watched.timer()).untilWork(watched, now))
                .toList());
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return atomically(now -> timers.stream()
                .collect(Collectors.toMap(
                        TimerDefinition::name, timer -> table(timer).counts(now))));
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return atomically(now -> table(timer).counts(now));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        return atomically(now -> table(timer).dead.stream()
                .skip(offset)
                .limit(limit)
                .map(entry -> asDeadLetter(timer, entry))
                .toList());
    }

    @Override
    public CompletableFuture<Optional<DeadLetter>> deadLetter(TimerDefinition timer, String sessionId) {
        return atomically(now -> table(timer).findDead(sessionId).map(entry -> asDeadLetter(timer, entry)));
    }

    private DeadLetter asDeadLetter(TimerDefinition timer, Entry entry) {
        String stage = timer.stageOrFirst(entry.stage);
        return new StoredDeadLetter(
                timer.name(),
                entry.sessionId,
                stage,
                EventIds.of(namespace, timer.name(), entry.sessionId, stage, entry.due),
                Micros.toInstant(entry.due),
                Micros.toInstant(entry.at),
                entry.attempt,
                entry.error,
                Optional.ofNullable(entry.payload).map(byte[]::clone));
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return atomically(now -> {
                    TimerTable table = table(timer);
                    table.suspended = suspended;
                    table.wake = now;
                    return table;
                })
                .thenAccept(table -> {});
    }

    @Override
    public TimerSearch search() {
        return new MemorySearch(this);
    }

    @Override
    public void listen(HintListener newListener) {
        listener = newListener;
    }

    @Override
    public OutboxStore outbox() {
        return outbox;
    }

    @Override
    public void close() {}

    TimerTable table(TimerDefinition timer) {
        return tables.computeIfAbsent(timer.name(), name -> new TimerTable(new MemoryHistory(this::instance)));
    }

    /** Named at its first use, which most stores never make. */
    private synchronized String instance() {
        if (instance == null) {
            instance = HistoryNote.nameInstance();
        }
        return instance;
    }

    /** Runs a step at one reading of the clock, and sends its hints once the store's lock is free. */
    <T> CompletableFuture<T> atomically(Function<Long, T> step) {
        T result;
        Map<String, Long> hints = new HashMap<>();
        synchronized (this) {
            long now = Micros.of(clock.instant().truncatedTo(ChronoUnit.MICROS));
            result = step.apply(now);
            tables.forEach((timer, table) -> {
                if (table.wake != Long.MAX_VALUE) {
                    hints.put(timer, Math.max(0, table.wake - now));
                    table.wake = Long.MAX_VALUE;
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
