package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.StoreClock;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.loss.Losses;
import io.github.sessiontimer.internal.store.marks.Marks;
import io.github.sessiontimer.internal.store.poll.HintListener;
import io.github.sessiontimer.internal.store.poll.LeaseId;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.EvictionCheck;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.connection.RightsCheck;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.connection.Topology;
import io.github.sessiontimer.internal.store.redis.marks.RedisMarks;
import io.github.sessiontimer.internal.store.redis.poll.HintSubscription;
import io.github.sessiontimer.internal.store.redis.poll.PollCall;
import io.github.sessiontimer.internal.store.redis.poll.ShardChecks;
import io.github.sessiontimer.internal.store.redis.poll.StrandedClaims;
import io.github.sessiontimer.internal.store.redis.poll.Suspensions;
import io.github.sessiontimer.internal.store.redis.poll.UndeclaredTimers;
import io.github.sessiontimer.internal.store.redis.script.OutageLog;
import io.github.sessiontimer.internal.store.redis.script.ScriptRunner;
import io.github.sessiontimer.internal.store.redis.search.RedisSearch;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.LayoutHook;
import io.github.sessiontimer.internal.store.redis.shard.Preparation;
import io.github.sessiontimer.internal.store.redis.shard.RedisClock;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.redis.write.WaitingCallLimit;
import io.github.sessiontimer.internal.store.redis.write.WriteLane;
import io.github.sessiontimer.internal.store.search.TimerCounts;
import io.github.sessiontimer.internal.store.search.TimerSearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** The store on Redis: standalone, under Sentinel, or a cluster. It connects when first used, and again as needed. */
public final class RedisTimerStore implements TimerStore {

    private final Keys keys;
    private final Connector connector;
    private final Topology topology;
    private final Scheduler scheduler = new Scheduler();
    private final OutageLog outages = new OutageLog();
    private final EvictionCheck evictionCheck = new EvictionCheck();
    private final RightsCheck rightsCheck;
    private final HintSubscription hints;
    private final RedisAccess access;
    private final Preparation.Checks checks;

    private final TimerSearch search;
    private final Marks marks;
    private final StoreClock clock;
    private final Losses losses;
    private final List<Shard> shards = new ArrayList<>();
    private final List<WriteLane> lanes = new ArrayList<>();
    private final List<UndeclaredTimers> undeclared = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** A little less than the command timeout, so that a caller has been woken by then. */
    private final Duration callTimeout;

    public RedisTimerStore(RedisEndpoint endpoint, RedisStoreSettings settings) {
        Duration margin = Duration.ofNanos(Math.min(settings.commandTimeout().toNanos() / 10, 100_000_000));
        this.callTimeout = settings.commandTimeout().minus(margin);
        this.keys = new Keys(settings.namespace(), settings.shards());
        this.connector = new Connector(endpoint, settings.commandTimeout());
        this.topology = Topology.of(endpoint, connector, scheduler);
        this.rightsCheck = new RightsCheck(endpoint.cluster(), settings.minReplicas() > 0);
        this.hints = new HintSubscription(connector, scheduler, this::anyPrimary, keys.channel());

        ScriptRunner runner =
                new ScriptRunner(topology, scheduler, outages, settings.minReplicas(), settings.commandTimeout());
        this.access = new RedisAccess(endpoint, settings, keys, connector, topology, runner);
        this.search = new RedisSearch(shards, keys, scheduler, callTimeout);
        this.marks = new RedisMarks(shards, scheduler, callTimeout);
        this.clock = new RedisClock(shards, scheduler, callTimeout);
        this.checks = new Preparation.Checks(keys, settings);
        this.losses = checks.losses();
        WaitingCallLimit waitingCallLimit = new WaitingCallLimit();
        for (int i = 0; i < settings.shards(); i++) {
            Shard shard = new Shard(i, keys, settings, runner, checks, i == 0 ? null : shards.get(0));
            shards.add(shard);
            undeclared.add(new UndeclaredTimers(shard, i, this::poll));
            lanes.add(new WriteLane(
                    shard, waitingCallLimit, scheduler, callTimeout, margin.dividedBy(4), connector::isStopped));
        }
    }

    /**
     * Prepares every shard, and waits at most the command timeout for each. A Redis that is away is no error: the
     * same checks are made when it is first reached.
     *
     * @throws SessionTimerException if Redis holds another layout, or the user lacks a right
     */
    public void verify() {
        Shard first = shards.get(0);
        try {
            bounded(first.epoch()
                            .thenCompose(epoch -> topology.primaryOf(first.slot()))
                            .thenCompose(node -> rightsCheck.check(node, first.metaKey())))
                    .join();
            CompletableFuture.allOf(ShardCalls.fewAtATime(shards.size(), index -> bounded(verify(shards.get(index))))
                            .toArray(CompletableFuture[]::new))
                    .join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof TimerStoreUnavailableException)) {
                throw Failures.ofCommand(e);
            }
        }
    }

    /** Must come before the store is first used. */
    public void onOtherLayout(LayoutHook hook) {
        checks.onOtherLayout(hook);
    }

    public RedisAccess access() {
        return access;
    }

    @Override
    public int shards() {
        return shards.size();
    }

    @Override
    public int shardOf(String sessionId) {
        return shards.size() == 1 ? 0 : keys.shardOf(sessionId.getBytes(UTF_8));
    }

    @Override
    public CompletableFuture<List<Object>> apply(Change change) {
        return change.commands().isEmpty()
                ? completedFuture(List.of())
                : lanes.get(shardOf(change.sessionId())).submit(change);
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        Shard shard = shards.get(poll.shard());
        return checkingEviction(shard, new PollCall(poll, shard, lanes.get(poll.shard()), callTimeout).run());
    }

    @Override
    public void releaseStranded(Poll failed, Duration age) {
        long sentAt = System.nanoTime() - age.toNanos();
        new StrandedClaims(
                        shards.get(failed.shard()),
                        lanes.get(failed.shard()),
                        scheduler,
                        callTimeout,
                        connector::isStopped)
                .release(failed, sentAt);
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        undeclared.get(shard).tendSoon();
        return bounded(checkingEviction(shards.get(shard), checks(shard).lookAhead(timers)));
    }

    @Override
    public CompletableFuture<Set<LeaseId>> renew(
            TimerDefinition timer, int shard, List<LeaseId> leases, Duration extension, Lease.Renewal renewal) {
        return bounded(checks(shard).renew(timer, leases, extension, renewal));
    }

    @Override
    public CompletableFuture<Void> refundRate(TimerDefinition timer, int shard, long claims) {
        return bounded(checks(shard).refundRate(timer, claims));
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return bounded(checks(shard).counts(timers));
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return bounded(checks(shard).counts(timer));
    }

    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        return bounded(suspensions(shard).ofTimer(timer, suspended));
    }

    @Override
    public CompletableFuture<Set<String>> suspendGroup(
            String group, int shard, boolean suspended, List<TimerDefinition> timers) {
        return bounded(suspensions(shard).ofGroup(group, suspended, timers));
    }

    @Override
    public CompletableFuture<Set<String>> suspendedGroups(int shard) {
        return bounded(suspensions(shard).groups());
    }

    @Override
    public void onBurialByCall(BiConsumer<TimerDefinition, Poll.Burial> listener) {
        lanes.forEach(lane -> lane.onBurial(listener));
    }

    @Override
    public Set<String> undeclaredTimers(int shard) {
        return shards.get(shard).declarations().inUse();
    }

    @Override
    public CompletableFuture<Set<String>> readUndeclaredTimers(int shard) {
        return bounded(undeclared.get(shard).read());
    }

    @Override
    public TimerSearch search() {
        return search;
    }

    @Override
    public Marks marks() {
        return marks;
    }

    @Override
    public Losses losses() {
        return losses;
    }

    @Override
    public StoreClock clock() {
        return clock;
    }

    @Override
    public void listen(HintListener listener) {
        hints.listen(listener);
    }

    /** Waits, for at most the command timeout, until no call that is on its way can take effect any more. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            outages.close();
            hints.close();
            lanes.stream().map(WriteLane::close).toList().forEach(CompletableFuture::join);
            connector.close();
            scheduler.close();
        }
    }

    private Suspensions suspensions(int shard) {
        return new Suspensions(shards.get(shard), callTimeout);
    }

    private ShardChecks checks(int shard) {
        return new ShardChecks(shards.get(shard));
    }

    /** A primary that was away at start-up, or has taken over since, is checked once it answers the poller. */
    private <T> CompletableFuture<T> checkingEviction(Shard shard, CompletableFuture<T> call) {
        return call.thenApply(reply -> {
            var unused = checkEviction(shard);
            return reply;
        });
    }

    private <T> CompletableFuture<T> bounded(CompletableFuture<T> call) {
        return scheduler.within(callTimeout, call);
    }

    private CompletableFuture<?> verify(Shard shard) {
        return shard.epoch().thenCompose(prepared -> checkEviction(shard));
    }

    private CompletableFuture<?> checkEviction(Shard shard) {
        return topology.primaryOf(shard.slot()).thenCompose(evictionCheck::check);
    }

    private CompletableFuture<Node> anyPrimary() {
        return topology.primaryOf(
                shards.get(ThreadLocalRandom.current().nextInt(shards.size())).slot());
    }
}
