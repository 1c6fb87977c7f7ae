package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/**
 * Tries the commands that are sent from outside the scripts, where prepare.lua cannot try them. A missing {@code EVAL}
 * would otherwise show only at the next restart, and a missing {@code ASKING} at the next migration.
 */
public record RightsCheck(boolean cluster, boolean waitsForReplicas) {

    public CompletableFuture<?> check(Node node) {
        return CompletableFuture.allOf(
                attempt(true, node, redis -> redis.eval("return 0", ScriptOutputType.INTEGER)),
                attempt(waitsForReplicas, node, redis -> redis.waitForReplication(0, 1)),
                attempt(cluster, node, RedisAsyncCommands::asking));
    }

    private static <T> CompletableFuture<?> attempt(
            boolean needed, Node node, Function<RedisAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
        return needed ? node.ask(command) : CompletableFuture.completedFuture(node);
    }
}
