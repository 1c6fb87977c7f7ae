package io.github.sessiontimer.internal.outbox;

import io.github.sessiontimer.internal.store.TimerStore;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Knows which shards have stopped answering. Rows for those are left in the table at once, so that an outage of Redis
 * does not make each commit wait, and keep its connection, for the command timeout.
 */
final class ShardHealth {

    private final TimerStore store;
    private final int shards;
    private final Set<Integer> silent = ConcurrentHashMap.newKeySet();
    private final Map<Integer, CompletableFuture<Boolean>> checks = new HashMap<>();

    ShardHealth(TimerStore store) {
        this.store = store;
        this.shards = store.shards();
    }

    boolean isSilent(int shard) {
        return silent.contains(shard);
    }

    boolean areAllSilent() {
        return silent.size() == shards;
    }

    void fellSilent(int shard) {
        silent.add(shard);
    }

    /** Reads the shard's clock, unless that is under way. The future tells whether it has answered. */
    synchronized CompletableFuture<Boolean> check(int shard) {
        CompletableFuture<Boolean> check = checks.get(shard);
        if (check == null || check.isDone()) {
            check = store.clock().read(shard).handle((read, failure) -> {
                if (failure == null) {
                    silent.remove(shard);
                } else {
                    silent.add(shard);
                }
                return failure == null;
            });
            checks.put(shard, check);
        }
        return check;
    }

    /** Waits for at most the command timeout. */
    void checkAll() {
        IntStream.range(0, shards).mapToObj(this::check).toList().forEach(CompletableFuture::join);
    }
}
