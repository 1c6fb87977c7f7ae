package io.github.sessiontimer.test;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.HintListener;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.TimerCounts;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A store that can be swapped for an empty one behind the beans that hold it. */
final class ErasableStore implements TimerStore {

    private final Supplier<TimerStore> emptyStores;
    private volatile TimerStore store;

    ErasableStore(Supplier<TimerStore> emptyStores) {
        this.emptyStores = emptyStores;
        this.store = emptyStores.get();
    }

    void erase() {
        TimerStore old = store;
        store = emptyStores.get();
        old.close();
    }

    @Override
    public int shards() {
        return store.shards();
    }

    @Override
    public CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        return store.apply(sessionId, commands);
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        return store.poll(poll);
    }

    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        return store.renew(timer, shard, leases, extension, beginning);
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return store.counts(timer, shard);
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        return store.deadLetters(timer, shard, offset, limit);
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return store.suspend(timer, shard, suspended);
    }

    @Override
    public void listen(HintListener listener) {
        store.listen(listener);
    }

    @Override
    public void close() {
        store.close();
    }
}
