package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
    public int shardOf(String sessionId) {
        return delegate().shardOf(sessionId);
    }

    @Override
    public CompletableFuture<List<Object>> apply(Change change) {
        return delegate().apply(change);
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
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        return delegate().renew(timer, shard, leases, extension, renewal);
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        return delegate().refundRate(timer, shard, claims);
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
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return delegate().suspend(timer, shard, suspended);
    }

    @Override
    public CompletableFuture<Set<String>> suspendGroup(
            String group, int shard, boolean suspended, List<TimerDefinition> timers) {
        return delegate().suspendGroup(group, shard, suspended, timers);
    }

    @Override
    public CompletableFuture<Set<String>> suspendedGroups(int shard) {
        return delegate().suspendedGroups(shard);
    }

    @Override
    public void onBurialByCall(BiConsumer<TimerDefinition, Poll.Burial> listener) {
        delegate().onBurialByCall(listener);
    }

    @Override
    public Set<String> undeclaredTimers(int shard) {
        return delegate().undeclaredTimers(shard);
    }

    @Override
    public CompletableFuture<Set<String>> readUndeclaredTimers(int shard) {
        return delegate().readUndeclaredTimers(shard);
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
    public Marks marks() {
        return delegate().marks();
    }

    @Override
    public Losses losses() {
        return delegate().losses();
    }

    @Override
    public StoreClock clock() {
        return delegate().clock();
    }

    @Override
    public void close() {
        delegate().close();
    }
}
