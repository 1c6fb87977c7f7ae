package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.concurrent.CompletableFuture;

/**
 * Tries, at start-up, the commands that the store sends from outside its scripts. Otherwise a missing right to
 * {@code EVAL} would show only when Redis next restarts, and one to {@code ASKING} when a slot next migrates.
 */
public record RightsCheck(boolean cluster, boolean waitsForReplicas) {

    private static final CompletableFuture<?> NOT_NEEDED = CompletableFuture.completedFuture(true);

    /** Takes a key of the namespace that this node serves, as proxies refuse a script that names no key. */
    public CompletableFuture<?> check(Node node, byte[] key) {
        return CompletableFuture.allOf(
                node.ask(redis -> redis.eval("return 0", ScriptOutputType.INTEGER, new byte[][] {key})),
                waitsForReplicas ? checkWait(node) : NOT_NEEDED,
                cluster ? checkAsking(node) : NOT_NEEDED);
    }

    private static CompletableFuture<?> checkWait(Node node) {
        return node.probe("WAIT", redis -> redis.waitForReplication(0, 1)).exceptionally(failure -> {
            SessionTimerException cause = Failures.ofCommand(failure);
            if (cause instanceof TimerStoreUnavailableException || isDeniedByAcl(cause)) {
                throw cause;
            }
            throw RedisSetupException.failure(
                    "session-timer.min-replicas needs the command WAIT. " + cause.getMessage(),
                    "Set session-timer.min-replicas to 0, or use a Redis that supports WAIT.",
                    cause);
        });
    }

    /** A service that does not have {@code ASKING}, such as Redis Enterprise, never answers {@code ASK} either. */
    private static CompletableFuture<?> checkAsking(Node node) {
        return node.probe("ASKING", RedisAsyncCommands::asking).exceptionally(failure -> {
            if (isDeniedByAcl(failure)) {
                throw Failures.ofCommand(failure);
            }
            return "";
        });
    }

    private static boolean isDeniedByAcl(Throwable failure) {
        return Failures.errorReply(failure).startsWith("NOPERM");
    }
}
