package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.DeadLetter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/** Passes calls on to another store, for a subclass that changes a few of them. */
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
    public void releaseStranded(Poll failed, Duration age) {
        delegate().releaseStranded(failed, age);
    }

    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        return delegate().renew(timer, shard, leases, extension, beginning);
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return delegate().lookAhead(shard, timers);
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return delegate().counts(shard, timers);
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
    public CompletableFuture<Optional<DeadLetter>> deadLetter(TimerDefinition timer, String sessionId) {
        return delegate().deadLetter(timer, sessionId);
    }

    @Override
    public void onBurialByCall(BiConsumer<TimerDefinition, Poll.Burial> listener) {
        delegate().onBurialByCall(listener);
    }

    @Override
    public TimerSearch search() {
        return delegate().search();
    }

    @Override
    public void listen(HintListener listener) {
        delegate().listen(listener);
    }

    @Override
    public OutboxStore outbox() {
        return delegate().outbox();
    }

    @Override
    public void close() {
        delegate().close();
    }
}
