package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.DeadLetter;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Passes calls on to another store, for a subclass that changes a few of them. {@link #applyAndWait} is left to go
 * through {@link #apply(String, List)}, so that it cannot get around such a change.
 */
public abstract class ForwardingStore implements TimerStore {

    protected abstract TimerStore delegate();

    @Override
    public int shards() {
        return delegate().shards();
    }

    @Override
    public CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        return delegate().apply(sessionId, commands);
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        return delegate().poll(poll);
    }

    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        return delegate().renew(timer, shard, leases, extension, beginning);
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return delegate().counts(timer, shard);
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        return delegate().deadLetters(timer, shard, offset, limit);
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return delegate().suspend(timer, shard, suspended);
    }

    @Override
    public void listen(HintListener listener) {
        delegate().listen(listener);
    }

    @Override
    public void close() {
        delegate().close();
    }
}
