package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.redis.connection.Connector;
import io.github.sessiontimer.internal.store.redis.connection.Failures;
import io.github.sessiontimer.internal.store.redis.connection.Node;
import io.github.sessiontimer.internal.store.redis.connection.Node.Purpose;
import io.github.sessiontimer.internal.store.redis.connection.Scheduler;
import io.github.sessiontimer.internal.store.redis.connection.Topology;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * Gets a script to the primary of its slot, and runs it at most once: it is sent again only after an error that proves
 * that it did not run.
 */
public final class ScriptRunner {

    private static final int MAX_DETOURS = 50;
    private static final Duration MIGRATION_PAUSE = Duration.ofMillis(10);

    private final Topology topology;
    private final Scheduler scheduler;
    private final OutageLog outages;
    private final Duration commandTimeout;
    private final int minReplicas;
    private final long replicaWaitMillis;

    public ScriptRunner(
            Topology topology, Scheduler scheduler, OutageLog outages, int minReplicas, Duration commandTimeout) {
        this.topology = topology;
        this.scheduler = scheduler;
        this.outages = outages;
        this.commandTimeout = commandTimeout;
        this.minReplicas = minReplicas;
        this.replicaWaitMillis = Math.max(1, commandTimeout.toMillis() / 2);
    }

    public CompletableFuture<Reply> run(int slot, Invocation invocation) {
        return route(slot, invocation, 0).handle((reply, failure) -> {
            if (failure == null) {
                outages.succeeded(slot, invocation.demand());
                return reply;
            }
            SessionTimerException translated = Failures.ofCommand(failure);
            if (translated instanceof TimerStoreUnavailableException unavailable) {
                outages.failed(slot, invocation.demand(), unavailable);
            }
            throw translated;
        });
    }

    private CompletableFuture<Reply> route(int slot, Invocation invocation, int detours) {
        return topology.primaryOf(slot).thenCompose(node -> runOn(node, false, slot, invocation, detours));
    }

    private CompletableFuture<Reply> runOn(Node node, boolean asking, int slot, Invocation invocation, int detours) {
        KnownConnections known = invocation.known();
        return node.connection(asking ? Purpose.REDIRECTED : invocation.purpose())
                .thenCompose(connection -> known == null
                        ? runOver(node, connection, asking, invocation)
                        : known.run(connection, invocation, call -> runOver(node, connection, asking, call)))
                .exceptionallyCompose(failure -> detour(node, slot, invocation, detours + 1, failure));
    }

    private CompletableFuture<Reply> detour(
            Node node, int slot, Invocation invocation, int detours, Throwable failure) {
        String error = Failures.errorReply(failure);
        if (detours <= MAX_DETOURS) {
            boolean moved = error.startsWith("MOVED ");
            if (moved || error.startsWith("ASK ")) {
                Node target = topology.redirect(node, slot, error.substring(error.lastIndexOf(' ') + 1), moved);
                return runOn(target, !moved, slot, invocation, detours);
            }
            if (error.startsWith("TRYAGAIN")) {
                return scheduler.pause(MIGRATION_PAUSE).thenCompose(over -> route(slot, invocation, detours));
            }
        }
        SessionTimerException translated = Failures.ofCommand(failure);
        if (translated instanceof TimerStoreUnavailableException) {
            topology.suspect(node);
        }
        return CompletableFuture.failedFuture(translated);
    }

    private CompletableFuture<Reply> runOver(
            Node node, StatefulRedisConnection<byte[], byte[]> connection, boolean asking, Invocation invocation) {
        CompletableFuture<Reply> reply = send(connection, asking, invocation, false)
                .exceptionallyCompose(failure -> Failures.errorReply(failure).startsWith("NOSCRIPT")
                        ? send(connection, asking, invocation, true)
                        : CompletableFuture.failedFuture(failure))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(locate(invocation.script(), failure)))
                .thenApply(Reply::new);
        if (invocation.confirm()) {
            reply = reply.thenCompose(done -> confirm(connection, done));
        }
        return reply.whenComplete((done, failure) -> {
            if (failure != null && Failures.needsNewConnection(failure)) {
                giveUp(node, connection, invocation.purpose(), failure);
            }
        });
    }

    /** Has an error that was raised inside the script name its file and line. */
    private static Throwable locate(Script script, Throwable failure) {
        String error = Failures.errorReply(failure);
        String located = script.locate(error);
        return located.equals(error) ? failure : new RedisCommandExecutionException(located, Failures.unwrap(failure));
    }

    /**
     * Has new calls use another connection. The old one stays open for the calls that are still on it, if their replies
     * are worth the wait: a server that has answered this call will answer those too, and one that has only stalled will
     * still run their polls, whose claims would be stranded.
     */
    private void giveUp(
            Node node, StatefulRedisConnection<byte[], byte[]> connection, Purpose purpose, Throwable failure) {
        if (purpose != Purpose.POLLS && Failures.errorReply(failure).isEmpty()) {
            node.discard(connection);
        } else if (node.detach(connection)) {
            scheduler.after(commandTimeout, () -> Connector.close(connection));
        }
    }

    private static CompletableFuture<List<Object>> send(
            StatefulRedisConnection<byte[], byte[]> connection, boolean asking, Invocation call, boolean withSource) {
        RedisAsyncCommands<byte[], byte[]> redis = connection.async();
        if (asking) {
            synchronized (connection) {
                var unused = redis.asking();
                return send(connection, false, call, withSource);
            }
        }
        RedisFuture<List<Object>> reply = withSource
                ? redis.eval(call.script().source(), ScriptOutputType.MULTI, call.keys(), call.arguments())
                : redis.evalsha(call.script().digest(), ScriptOutputType.MULTI, call.keys(), call.arguments());
        return reply.toCompletableFuture();
    }

    /** The connection is the script's own and never reconnects, so {@code WAIT} speaks of the script's writes. */
    private CompletionStage<Reply> confirm(StatefulRedisConnection<byte[], byte[]> connection, Reply reply) {
        return connection
                .async()
                .waitForReplication(minReplicas, replicaWaitMillis)
                .handle((replicas, failure) -> {
                    if (failure == null && replicas >= minReplicas) {
                        return reply;
                    }
                    String error = failure == null ? replicas + " did" : Failures.errorReply(failure);
                    if (failure != null && error.isEmpty()) {
                        throw new CompletionException(failure);
                    }
                    // Without its cause: the script has run, and an error of WAIT must not read as a refusal of it.
                    throw new TimerStoreUnavailableException(
                            "session-timer.min-replicas asks %d to confirm each write with WAIT, but: %s"
                                    .formatted(minReplicas, error),
                            true,
                            null);
                });
    }
}
