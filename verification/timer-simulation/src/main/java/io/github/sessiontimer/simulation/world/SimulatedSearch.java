package io.github.sessiontimer.simulation.world;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.search.DueCount;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/** Sends each search to its shard. */
record SimulatedSearch(SimulatedStore shards) implements TimerSearch {

    @Override
    public CompletableFuture<Listing> list(Selection selection, int shard, Position after, int limit) {
        return shards.read(shard, store -> store.search().list(selection, 0, after, limit));
    }

    @Override
    public CompletableFuture<OptionalLong> count(Selection selection, int shard) {
        return shards.read(shard, store -> store.search().count(selection, 0));
    }

    @Override
    public CompletableFuture<Map<String, DueCount>> backlog(TimerDefinition timer, int shard) {
        return shards.read(shard, store -> store.search().backlog(timer, 0));
    }

    @Override
    public CompletableFuture<GroupMembers> members(
            TimerDefinition timer, int shard, String group, int skip, int limit) {
        return shards.read(shard, store -> store.search().members(timer, 0, group, skip, limit));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        return shards.read(shard, store -> store.search().deadLetters(timer, 0, offset, limit));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLettersOf(
            TimerDefinition timer, String sessionId, OptionalLong dueAt, int limit) {
        return shards.read(
                shards.shardOf(sessionId), store -> store.search().deadLettersOf(timer, sessionId, dueAt, limit));
    }

    @Override
    public CompletableFuture<List<TimerHistoryEntry>> history(String sessionId, List<TimerDefinition> timers) {
        return shards.read(shards.shardOf(sessionId), store -> store.search().history(sessionId, timers));
    }
}
