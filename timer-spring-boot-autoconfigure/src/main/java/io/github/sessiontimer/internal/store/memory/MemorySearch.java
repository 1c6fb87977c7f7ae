package io.github.sessiontimer.internal.store.memory;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Turns;
import io.github.sessiontimer.internal.store.search.DueCount;
import io.github.sessiontimer.internal.store.search.Listed;
import io.github.sessiontimer.internal.store.search.StoredDeadLetter;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds timers in memory. It keeps no index: each call goes through all entries of its timer. */
record MemorySearch(MemoryTimerStore store, String namespace) implements TimerSearch {

    @Override
    public CompletableFuture<Listing> list(Selection selection, int shard, @Nullable Position after, int limit) {
        return store.atomically(now -> {
            List<Found> found = select(selection, now).entrySet().stream()
                    .filter(each -> after == null || each.getKey().compareTo(after) > 0)
                    .limit(limit)
                    .map(each -> each.getValue()
                            .found(selection.timer(), each.getKey().sessionId(), now))
                    .toList();
            return new Listing(
                    now,
                    found,
                    found.size() < limit ? null : found.get(limit - 1).position());
        });
    }

    @Override
    public CompletableFuture<OptionalLong> count(Selection selection, int shard) {
        return store.atomically(now -> OptionalLong.of(select(selection, now).size()));
    }

    @Override
    public CompletableFuture<GroupMembers> members(
            TimerDefinition timer, int shard, String group, int skip, int limit) {
        return store.atomically(now -> {
            List<String> sessionIds = store.table(timer).entries().entrySet().stream()
                    .filter(each -> Listed.groupsOf(each.getValue()).contains(group))
                    .map(Map.Entry::getKey)
                    .sorted()
                    .skip(skip)
                    .limit(limit)
                    .toList();
            return new GroupMembers(sessionIds, sessionIds.size() < limit);
        });
    }

    @Override
    public CompletableFuture<Map<String, DueCount>> backlog(TimerDefinition timer, int shard) {
        return store.atomically(now -> store.table(timer).entries().values().stream()
                .flatMap(entry -> Listed.of(entry).stream())
                .filter(listed ->
                        listed.state() == TimerStatus.State.PENDING || listed.state() == TimerStatus.State.RETRYING)
                .filter(listed -> listed.time() <= now)
                .collect(Collectors.toMap(
                        listed -> Objects.requireNonNullElse(listed.countdown().group, Turns.NO_GROUP),
                        listed -> new DueCount(1, listed.time()),
                        DueCount::plus)));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        Selection dead = new Selection(timer, TimerStatus.State.DEAD, null, OptionalLong.empty());
        return store.atomically(now -> select(dead, now).entrySet().stream()
                .skip(offset)
                .limit(limit)
                .map(each -> StoredDeadLetter.of(
                        namespace,
                        timer,
                        each.getKey().sessionId(),
                        each.getValue().countdown()))
                .toList());
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLettersOf(
            TimerDefinition timer, String sessionId, OptionalLong dueAt, int limit) {
        return store.atomically(now -> store.table(timer).get(sessionId).newestDeadLetters(dueAt, limit).stream()
                .map(letter -> StoredDeadLetter.of(namespace, timer, sessionId, letter))
                .toList());
    }

    @Override
    public CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers) {
        return store.atomically(now -> timers.stream()
                .flatMap(timer -> store.table(timer).history.of(sessionId, now).map(note -> note.toEntry(timer)))
                .toList());
    }

    private Map<Position, Listed> select(Selection selection, long now) {
        Map<Position, Listed> selected = new TreeMap<>();
        store.table(selection.timer())
                .entries()
                .forEach((sessionId, entry) -> Listed.in(entry, selection, now)
                        .forEach(listed -> selected.put(listed.position(sessionId), listed)));
        return selected;
    }
}
