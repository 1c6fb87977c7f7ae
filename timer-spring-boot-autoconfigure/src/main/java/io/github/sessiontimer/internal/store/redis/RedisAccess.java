package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.Primary;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.connection.Topology;
import io.github.sessiontimer.internal.store.redis.script.Invocation;
import io.github.sessiontimer.internal.store.redis.script.Reply;
import io.github.sessiontimer.internal.store.redis.script.Script;
import io.github.sessiontimer.internal.store.redis.script.ScriptRunner;
import io.github.sessiontimer.internal.store.redis.shard.Keys;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Lends the store's connections to the features that work on keys outside the shards. Nothing here blocks, and every
 * future fails only with a {@code SessionTimerException}.
 */
public final class RedisAccess {

    private final int database;
    private final boolean confirmsWrites;
    private final Keys keys;
    private final Connector connector;
    private final Topology topology;
    private final ScriptRunner runner;

    RedisAccess(
            RedisEndpoint endpoint,
            RedisStoreSettings settings,
            Keys keys,
            Connector connector,
            Topology topology,
            ScriptRunner runner) {
        this.database = endpoint.uris().get(0).getDatabase();
        this.confirmsWrites = settings.minReplicas() > 0;
        this.keys = keys;
        this.connector = connector;
        this.topology = topology;
        this.runner = runner;
    }

    public Connector connector() {
        return connector;
    }

    public int database() {
        return database;
    }

    public static int slotOf(String key) {
        return SlotHash.getSlot(key.getBytes(UTF_8));
    }

    /** Names a key of the namespace that lies in this slot. Slow enough for the name to be worth keeping. */
    public String keyIn(int slot, String name) {
        return keys.inSlot(slot, name);
    }

    /** Runs a script at most once, on the primary of its keys. */
    public CompletableFuture<Reply> run(Script script, List<String> keyNames, List<byte[]> arguments) {
        return run(script, keyNames, arguments, Node.Purpose.CHECKS, false);
    }

    /** Runs a script that always writes, and waits for the replicas as a start does. */
    public CompletableFuture<Reply> write(Script script, List<String> keyNames, List<byte[]> arguments) {
        return run(script, keyNames, arguments, Node.Purpose.WRITES, confirmsWrites);
    }

    private CompletableFuture<Reply> run(
            Script script, List<String> keyNames, List<byte[]> arguments, Node.Purpose purpose, boolean confirm) {
        byte[][] encoded = keyNames.stream().map(key -> key.getBytes(UTF_8)).toArray(byte[][]::new);
        return runner.run(
                SlotHash.getSlot(encoded[0]),
                new Invocation(script, purpose, encoded, arguments.toArray(byte[][]::new), confirm));
    }

    /** Returns the primaries as they are now; none if they have never been found. */
    public CompletableFuture<List<Primary>> primaries() {
        return topology.primaries()
                .thenApply(found -> found.entrySet().stream()
                        .map(entry -> new Primary(entry.getKey(), entry.getValue()))
                        .toList());
    }
}
