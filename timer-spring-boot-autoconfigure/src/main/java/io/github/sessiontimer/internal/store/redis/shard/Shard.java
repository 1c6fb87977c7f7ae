package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.Micros;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.RequestJson;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.ScriptRunner;
import io.github.sessiontimer.internal.store.redis.script.StoreScripts;
import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One shard's keys, and what this instance knows of it: that it is prepared, its epoch, and its server's clock. */
public final class Shard {

    /** The most timers that one script takes, as each adds eight keys to it. Only a single call may have more. */
    public static final int MAX_TIMERS = 100;

    private final int index;
    private final int slot;
    private final Keys keys;
    private final byte[] metaKey;
    private final Map<String, List<byte[]>> timerKeys = new LinkedHashMap<>();
    private final RedisStoreSettings settings;
    private final ScriptRunner runner;
    private final Preparation.Checks checks;
    private final @Nullable Shard first;

    private volatile @Nullable CompletableFuture<String> epoch;
    private volatile long clockOffset;
    private volatile boolean existed;

    /** {@code first} is shard 0, or null if this is it. */
    public Shard(
            int index,
            Keys keys,
            RedisStoreSettings settings,
            ScriptRunner runner,
            Preparation.Checks checks,
            @Nullable Shard first) {
        String tag = keys.tag(index);
        this.index = index;
        this.slot = SlotHash.getSlot(tag);
        this.keys = keys;
        this.metaKey = keys.meta(tag);
        this.settings = settings;
        this.runner = runner;
        this.checks = checks;
        this.first = first;
        settings.timers().forEach(timer -> timerKeys.put(timer.name(), keys.ofTimer(tag, timer.name())));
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

    /** Returns a call of a script that opens the shard with lib/shards.lua. */
    public Invocation invocation(
            Script script,
            Purpose purpose,
            List<TimerDefinition> timers,
            RequestJson request,
            List<byte[]> arguments,
            boolean confirm) {
        List<RequestJson> descriptions = new ArrayList<>(timers.size());
        boolean keepsHistory = false;
        for (TimerDefinition timer : timers) {
            RequestJson description = new RequestJson()
                    .put("name", timer.name())
                    .put("remember", Micros.of(timer.remember()))
                    .put("keepFired", Micros.of(timer.keepFired()))
                    .flag("ordered", timer.ordered());
            if (!timer.keepHistory().isZero()) {
                description.put("keepHistory", Micros.of(timer.keepHistory()));
                keepsHistory = true;
            }
            descriptions.add(description);
        }
        List<byte[]> all = new ArrayList<>(1 + arguments.size());
        RequestJson common = new RequestJson()
                .put("layout", keys.layout())
                .put("channel", keys.channel())
                .put("shard", index)
                .put("timers", descriptions)
                .flag("confirm", confirm);
        if (keepsHistory) {
            common.put("instance", settings.instance());
        }
        all.add(common.putAll(request).bytes());
        all.addAll(arguments);
        return new Invocation(script, purpose, keysOf(timers), all.toArray(byte[][]::new), confirm);
    }

    private byte[][] keysOf(List<TimerDefinition> timers) {
        List<byte[]> all = new ArrayList<>(1 + 8 * timers.size());
        all.add(metaKey);
        for (TimerDefinition timer : timers) {
            all.addAll(Objects.requireNonNull(timerKeys.get(timer.name()), timer.name()));
        }
        return all.toArray(byte[][]::new);
    }

    /**
     * Runs a script once the shard is prepared, and prepares it anew if Redis has been emptied. The call is made up only
     * then, so that it can use {@link #redisTimeBy}.
     */
    public CompletableFuture<Reply> runPrepared(Supplier<Invocation> invocation) {
        return epoch().thenCompose(known -> run(invocation.get()))
                .exceptionallyCompose(failure -> Failures.isUnprepared(failure)
                        ? prepare(false).thenCompose(known -> run(invocation.get()))
                        : CompletableFuture.failedFuture(Failures.ofCommand(failure)));
    }

    public CompletableFuture<Reply> run(Invocation invocation) {
        return runner.run(slot, invocation).thenApply(reply -> {
            clockOffset = reply.number(0) - System.nanoTime() / 1000;
            return reply;
        });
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
                .thenApply(checks::epochOf)
                .thenCompose(known -> prepareTimersFrom(MAX_TIMERS).thenApply(done -> known));
        epoch = prepared;
        return prepared;
    }

    /** Makes the placeholders of the timers that did not fit into the first script. */
    private CompletableFuture<?> prepareTimersFrom(int from) {
        return from >= settings.timers().size()
                ? CompletableFuture.completedFuture(true)
                : runPrepare(Purpose.WRITES, false, false, from)
                        .thenCompose(found -> prepareTimersFrom(from + MAX_TIMERS));
    }

    /** Changes the epoch over another connection than that of the batches, where one that hangs would hold it up. */
    public CompletableFuture<?> fenceAtClose() {
        return runPrepare(Purpose.POLLS, false, true, 0).thenApply(checks::epochOf);
    }

    private CompletableFuture<Preparation> runPrepare(Purpose purpose, boolean create, boolean fence, int firstTimer) {
        List<TimerDefinition> all = settings.timers();
        List<TimerDefinition> timers = all.subList(firstTimer, Math.min(all.size(), firstTimer + MAX_TIMERS));
        byte[] request = new RequestJson()
                .put("layout", keys.layout())
                .put("channel", keys.channel())
                .put("epoch", Long.toHexString(UUID.randomUUID().getLeastSignificantBits()))
                .flag("create", create)
                .flag("fence", fence)
                .bytes();
        boolean expected = existed;
        return run(new Invocation(StoreScripts.PREPARE, purpose, keysOf(timers), new byte[][] {request}, false))
                .thenApply(reply -> {
                    Preparation found = Preparation.of(reply);
                    if (found.created() && expected) {
                        checks.reportLoss(index);
                    }
                    if (!found.layout().isEmpty()) {
                        existed = true;
                    }
                    return found;
                });
    }
}
