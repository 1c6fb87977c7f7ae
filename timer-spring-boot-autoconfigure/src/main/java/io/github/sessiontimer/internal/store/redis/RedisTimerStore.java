package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.HintListener;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.OutboxStore;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerCounts;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerSearch;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.WatchedTimer;
import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.EvictionCheck;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.connection.RightsCheck;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.connection.Topology;
import io.github.sessiontimer.internal.store.redis.outbox.RedisOutboxStore;
import io.github.sessiontimer.internal.store.redis.script.OutageLog;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.ScriptRunner;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.github.sessiontimer.internal.store.redis.search.IndexMender;
import io.github.sessiontimer.internal.store.redis.search.RedisSearch;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.Preparation;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.internal.store.redis.shard.Shard;
import io.github.sessiontimer.internal.store.redis.write.Call;
import io.github.sessiontimer.internal.store.redis.write.WaitingCallLimit;
import io.github.sessiontimer.internal.store.redis.write.WriteLane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;

/** The store on Redis: standalone, under Sentinel, or a cluster. It connects when first used, and again as needed. */
public final class RedisTimerStore implements TimerStore {

    private final RedisStoreSettings settings;
    private final Keys keys;
    private final Connector connector;
    private final Topology topology;
    private final Scheduler scheduler = new Scheduler();
    private final OutageLog outages = new OutageLog();
    private final EvictionCheck evictionCheck = new EvictionCheck();
    private final RightsCheck rightsCheck;
    private final HintSubscription hints;
    private final RedisAccess access;
    private final IndexMender mender;
    private final StrandedClaims stranded;
    private final TimerSearch search;
    private final OutboxStore outbox;
    private final List<Shard> shards = new ArrayList<>();
    private final List<WriteLane> lanes = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** A little less than the command timeout, so that a caller has been woken by then. */
    private final Duration callTimeout;

    public RedisTimerStore(RedisEndpoint endpoint, RedisStoreSettings settings) {
        Duration margin = Duration.ofNanos(Math.min(settings.commandTimeout().toNanos() / 10, 100_000_000));
        this.settings = settings;
        this.callTimeout = settings.commandTimeout().minus(margin);
        this.keys = new Keys(settings.namespace(), settings.shards());
        this.connector = new Connector(endpoint, settings.commandTimeout());
        this.topology = Topology.of(endpoint, connector, scheduler);
        this.rightsCheck = new RightsCheck(endpoint.cluster(), settings.minReplicas() > 0);
        this.hints = new HintSubscription(connector, scheduler, this::anyPrimary, keys.channel());

        ScriptRunner runner =
                new ScriptRunner(topology, scheduler, outages, settings.minReplicas(), settings.commandTimeout());
        this.access = new RedisAccess(endpoint, settings, keys, connector, topology, runner);
        this.mender = new IndexMender(settings.namespace(), scheduler, callTimeout);
        this.stranded = new StrandedClaims(this::poll, scheduler, connector::isStopped);
        this.search = new RedisSearch(shards, keys, mender, scheduler, callTimeout);
        this.outbox = new RedisOutboxStore(shards, keys, settings, scheduler, callTimeout);
        Preparation.Checks checks = new Preparation.Checks(keys, settings);
        WaitingCallLimit waitingCallLimit = new WaitingCallLimit();
        for (int i = 0; i < settings.shards(); i++) {
            Shard shard = new Shard(i, keys, settings, runner, checks, i == 0 ? null : shards.get(0));
            shards.add(shard);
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

    public RedisAccess access() {
        return access;
    }

    @Override
    public int shards() {
        return shards.size();
    }

    @Override
    public CompletableFuture<List<Object>> apply(String sessionId, List<? extends Command<?>> commands) {
        if (commands.isEmpty()) {
            return CompletableFuture.completedFuture(List.of());
        }
        Call call = new Call(sessionId, commands);
        lanes.get(keys.shardOf(call.encodedSessionId)).submit(call);
        return call.results;
    }

    @Override
    public CompletableFuture<Poll.Reply> poll(Poll poll) {
        Shard shard = shards.get(poll.shard());
        return checkingEviction(shard, new PollCall(poll, shard, shards.size(), callTimeout).run());
    }

    @Override
    public void releaseStranded(Poll failed, Duration age) {
        long leasesEnd = System.nanoTime() + failed.lease().minus(age).toNanos();
        stranded.release(failed, shards.get(failed.shard()), leasesEnd);
    }

    @Override
    public CompletableFuture<List<Long>> lookAhead(int shard, List<WatchedTimer> timers) {
        return bounded(checkingEviction(shards.get(shard), queries(shard).lookAhead(timers, mender)));
    }

    @Override
    public CompletableFuture<Set<Lease>> renew(
            TimerDefinition timer, int shard, List<Lease> leases, Duration extension, boolean beginning) {
        return bounded(queries(shard).renew(timer, leases, extension, beginning));
    }

    @Override
    public CompletableFuture<Map<String, TimerCounts>> counts(int shard, List<TimerDefinition> timers) {
        return bounded(queries(shard).counts(timers));
    }

    @Override
    public CompletableFuture<TimerCounts> counts(TimerDefinition timer, int shard) {
        return bounded(queries(shard).counts(timer));
    }

    @Override
    public CompletableFuture<List<DeadLetter>> deadLetters(TimerDefinition timer, int shard, long offset, int limit) {
        return bounded(queries(shard).deadLetters(timer, offset, limit));
    }

    /** A call that may still be on its way fails only once Redis would refuse it, so it cannot overtake a later one. */
    @Override
    public CompletableFuture<Void> suspend(TimerDefinition timer, int shard, boolean suspended) {
        long givesUpAt = System.nanoTime() + callTimeout.toNanos();
        Shard target = shards.get(shard);
        return bounded(target.runPrepared(() -> {
                    RequestJson request = new RequestJson()
                            .flag("suspended", suspended)
                            .put("notAfter", target.redisTimeBy(givesUpAt));
                    return target.invocation(
                            StoreScripts.SUSPEND, Purpose.CHECKS, List.of(timer), request, List.of(), false);
                })
                .thenAccept(reply -> {})
                .exceptionallyCompose(failure -> Failures.mayHaveHappened(failure)
                        ? new CompletableFuture<>()
                        : CompletableFuture.failedFuture(failure)));
    }

    @Override
    public CompletableFuture<Optional<DeadLetter>> deadLetter(TimerDefinition timer, String sessionId) {
        byte[] id = sessionId.getBytes(UTF_8);
        return bounded(queries(keys.shardOf(id)).deadLetter(timer, id));
    }

    @Override
    public void onBurialByCall(BiConsumer<TimerDefinition, Poll.Burial> listener) {
        lanes.forEach(lane -> lane.onBurial(listener));
    }

    @Override
    public TimerSearch search() {
        return search;
    }

    @Override
    public OutboxStore outbox() {
        return outbox;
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

    private ShardQueries queries(int shard) {
        return new ShardQueries(shards.get(shard), settings.namespace());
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
