package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds timers in memory. It keeps no index: each call goes through all entries of its timer. */
record MemorySearch(MemoryTimerStore store) implements TimerSearch {

    @Override
    public CompletableFuture<Listing> list(Selection selection, int shard, @Nullable Position after, int limit) {
        return store.atomically(now -> {
            List<Found> found = select(selection, now)
                    .filter(entry ->
                            after == null || positionOf(entry, selection).compareTo(after) > 0)
                    .sorted(Comparator.comparing(entry -> positionOf(entry, selection)))
                    .limit(limit)
                    .map(entry -> describe(entry, selection, now))
                    .toList();
            return new Listing(
                    now,
                    found,
                    found.size() < limit ? null : found.get(limit - 1).position());
        });
    }

    @Override
    public CompletableFuture<OptionalLong> count(Selection selection, int shard) {
        return store.atomically(now -> OptionalLong.of(select(selection, now).count()));
    }

    @Override
    public CompletableFuture<GroupMembers> members(TimerDefinition timer, int shard, String group, int limit) {
        return store.atomically(now -> {
            List<String> sessionIds = store.table(timer)
                    .entries()
                    .filter(entry -> group.equals(entry.group))
                    .limit(limit)
                    .map(entry -> entry.sessionId)
                    .toList();
            return new GroupMembers(sessionIds, sessionIds.size() < limit);
        });
    }

    @Override
    public CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers) {
        return store.atomically(now -> timers.stream()
                .flatMap(timer -> store.table(timer).history.of(sessionId, now).map(note -> note.toEntry(timer)))
                .toList());
    }

    private Stream<Entry> select(Selection selection, long now) {
        long dueBefore = selection.dueBefore().orElse(Long.MAX_VALUE);
        boolean paused = selection.state() == TimerStatus.State.PAUSED;
        return store.table(selection.timer())
                .entries()
                .filter(entry -> entry.listedState() == selection.state())
                .filter(entry -> selection.group() == null || selection.group().equals(entry.group))
                .filter(entry -> (paused ? now + timeLeft(entry) : entry.due) < dueBefore);
    }

    private static long timeLeft(Entry paused) {
        return Math.max(0, paused.due - paused.paused.orElseThrow());
    }

    private static Position positionOf(Entry entry, Selection selection) {
        long time = switch (selection.state()) {
            case PAUSED -> timeLeft(entry);
            case RETRYING, DEAD -> entry.at;
            default -> entry.due;
        };
        boolean byTicket = selection.state() == TimerStatus.State.PENDING && selection.group() == null;
        return new Position(time, byTicket ? entry.ticket : 0, entry.sessionId);
    }

    private Found describe(Entry entry, Selection selection, long now) {
        boolean dead = selection.state() == TimerStatus.State.DEAD;
        OptionalLong paused = selection.state() == TimerStatus.State.PAUSED ? entry.paused : OptionalLong.empty();
        TimerDefinition timer = selection.timer();
        Command.Status status = new Command.Status(timer);
        CallTransitions transitions =
                new CallTransitions(store.table(timer), timer, entry, now, new OpenTime(Map.of()));
        return new Found(
                positionOf(entry, selection),
                status.cast(transitions.apply(status)).orElseThrow(),
                entry.group,
                dead ? OptionalLong.of(entry.at) : paused,
                dead ? entry.error : null);
    }
}
