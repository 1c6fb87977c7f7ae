package io.github.sessiontimer.internal.store.redis.shard;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.store.loss.Lineage;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.KnownConnections;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Request;
import io.github.sessiontimer.internal.store.redis.script.ScriptRunner;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.lettuce.core.cluster.SlotHash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One shard's keys, and what this instance knows of it: that it is prepared, its epoch, and its server's clock. */
public final class Shard {

    /** The most timers that one script takes, as each adds seven keys to it. Only a single call may have more. */
    public static final int MAX_TIMERS = 100;

    /** For one call. Another instance may begin a generation just after this one has learnt the last. */
    private static final int MAX_PREPARATIONS = 3;

    /** How many microseconds Redis's clock may be behind what its last reply led this instance to expect. */
    private static final long SET_BACK_SLACK = 5_000_000;

    private final int index;
    private final int slot;
    private final Keys keys;
    private final byte[] metaKey;
    private final String tag;
    private final Map<String, List<byte[]>> timerKeys = new ConcurrentHashMap<>();
    private final RedisStoreSettings settings;
    private final ScriptRunner runner;
    private final Preparation.Checks checks;
    private final @Nullable Shard first;
    private final Declarations declarations;
    private final KnownConnections connections = new KnownConnections();

    private volatile @Nullable CompletableFuture<String> epoch;
    /** Until Redis has answered, this host's clock stands in for its own. */
    private volatile long clockOffset = Micros.of(Instant.now()) - System.nanoTime() / 1000;

    /** {@code first} is shard 0, or null if this is it. */
    public Shard(
            int index,
            Keys keys,
            RedisStoreSettings settings,
            ScriptRunner runner,
            Preparation.Checks checks,
            @Nullable Shard first) {
        this.tag = keys.tag(index);
        this.index = index;
        this.slot = SlotHash.getSlot(tag);
        this.keys = keys;
        this.metaKey = keys.meta(tag);
        this.settings = settings;
        this.runner = runner;
        this.checks = checks;
        this.first = first;
        this.declarations = new Declarations(settings.timers());
    }

    public int slot() {
        return slot;
    }

    public byte[] metaKey() {
        return metaKey;
    }

    public boolean confirmsWrites() {
        return settings.minReplicas() > 0;
    }

    public Declarations declarations() {
        return declarations;
    }

    public static String newEpoch() {
        return Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
    }

    public RedisStoreSettings settings() {
        return settings;
    }

    /**
     * Runs a script once the shard is prepared, and prepares it anew if Redis has been emptied. The call is made up only
     * then, so that it can use {@link #redisTimeBy}.
     *
     * @param confirm whether the replicas must have its writes before it counts as done
     */
    public CompletableFuture<Reply> runPrepared(Supplier<ScriptCall> call, boolean confirm) {
        return runOnce(epoch(), call, confirm, MAX_PREPARATIONS);
    }

    private CompletableFuture<Reply> runOnce(
            CompletableFuture<String> prepared, Supplier<ScriptCall> call, boolean confirm, int preparationsLeft) {
        return prepared.thenCompose(known -> run(call.get(), confirm))
                .exceptionallyCompose(failure -> Failures.isUnprepared(failure) && preparationsLeft > 0
                        ? runOnce(prepare(false), call, confirm, preparationsLeft - 1)
                        : failedFuture(Failures.ofCommand(failure)));
    }

    /** Runs a script that needs no replica, once the shard is prepared. */
    public CompletableFuture<Reply> check(ScriptCall call) {
        return runPrepared(() -> call, false);
    }

    public CompletableFuture<Long> readTime() {
        return check(ScriptCall.check(StoreScripts.LOOK_AHEAD, List.of(), new Request()))
                .thenApply(reply -> reply.number(0));
    }

    public CompletableFuture<Reply> run(ScriptCall call, boolean confirm) {
        Request request = new Request()
                .put("layout", keys.layout())
                .put("channel", keys.channel())
                .put("shard", index)
                .put("notBefore", redisTimeBy(System.nanoTime()) - SET_BACK_SLACK)
                .put("timers", call.timers().values())
                .flag("confirm", confirm)
                .putAll(call.request());
        Lineage seen = checks.losses().lineage(index);
        RedisLosses.describe(seen, request);
        if (!call.ledgers().isEmpty()) {
            request.put("ledgers", call.ledgers().size());
        }
        Invocation invocation = new Invocation(
                call.script(), call.purpose(), keysOf(call), new byte[][] {request.bytes()}, confirm, connections);
        return runner.run(slot, invocation).thenApply(answer -> {
            Reply reply = checks.losses().read(index, seen, answer);
            clockOffset = reply.number(0) - System.nanoTime() / 1000;
            return reply;
        });
    }

    private byte[][] keysOf(ScriptCall call) {
        List<byte[]> all = new ArrayList<>(1 + 6 * call.timers().size());
        all.add(metaKey);
        call.timers()
                .keySet()
                .forEach(timer -> all.addAll(timerKeys.computeIfAbsent(timer, name -> keys.ofTimer(tag, name))));
        call.ledgers().forEach(ledger -> all.addAll(keys.ofLedger(tag, ledger)));
        return all.toArray(byte[][]::new);
    }

    /** Returns a time that Redis's clock will have reached by this {@link System#nanoTime()}. */
    public long redisTimeBy(long nanoTime) {
        return nanoTime / 1000 + clockOffset;
    }

    /** Returns the epoch that batches have to carry, preparing the shard if this instance has not yet. */
    public CompletableFuture<String> epoch() {
        CompletableFuture<String> known = epoch;
        return known == null || known.isCompletedExceptionally() ? prepare(false) : known;
    }

    /**
     * Checks the layout and the user's rights, and learns the epoch.
     *
     * @param fence changes the epoch, so that no batch sent before now can still take effect
     */
    public CompletableFuture<String> prepare(boolean fence) {
        // Only shard 0 is shared by all shard counts, so no other is created before it has agreed to ours.
        Shard zero = first;
        CompletableFuture<String> prepared = runPrepare(Purpose.WRITES, zero == null, fence, 0)
                .thenCompose(found -> zero != null && found.isAbsent()
                        ? zero.prepare(false).thenCompose(agreed -> runPrepare(Purpose.WRITES, true, fence, 0))
                        : CompletableFuture.completedFuture(found))
                .thenCompose(found -> checks.afterHook(found, () -> runPrepare(Purpose.WRITES, false, fence, 0)))
                .thenApply(checks::epochOf)
                .thenCompose(known -> prepareTimersFrom(MAX_TIMERS, known));
        epoch = prepared;
        return prepared;
    }

    /** Declares the timers that did not fit into the first script, and returns the epoch after that. */
    private CompletableFuture<String> prepareTimersFrom(int from, String epochSoFar) {
        return from >= settings.timers().size()
                ? completedFuture(epochSoFar)
                : runPrepare(Purpose.WRITES, false, false, from)
                        .thenCompose(found -> prepareTimersFrom(from + MAX_TIMERS, found.epoch()));
    }

    /** Changes the epoch over another connection than that of the batches, where one that hangs would hold it up. */
    public CompletableFuture<?> fenceAtClose() {
        return runPrepare(Purpose.POLLS, false, true, 0).thenApply(checks::epochOf);
    }

    private CompletableFuture<Preparation> runPrepare(Purpose purpose, boolean create, boolean fence, int firstTimer) {
        List<TimerDefinition> all = settings.timers();
        List<TimerDefinition> timers = all.subList(firstTimer, Math.min(all.size(), firstTimer + MAX_TIMERS));
        Request request = new Request()
                .put("epoch", newEpoch())
                .put("application", settings.application().id())
                .flag("unnamed", settings.application().claimsNamespace())
                .put("newGeneration", Long.toString(UUID.randomUUID().getLeastSignificantBits() >>> 1))
                .flag("create", create)
                .flag("fence", fence);
        Lineage seen = checks.losses().lineage(index);
        return run(
                        ScriptCall.check(StoreScripts.PREPARE, timers, request)
                                .over(purpose)
                                .withLedgers(settings.ledgers()),
                        false)
                .thenApply(reply -> {
                    Preparation found = Preparation.of(reply);
                    checks.losses().sawGenerations(index, seen, found.generations());
                    declarations.prepared(reply.list(4));
                    return found;
                });
    }
}
