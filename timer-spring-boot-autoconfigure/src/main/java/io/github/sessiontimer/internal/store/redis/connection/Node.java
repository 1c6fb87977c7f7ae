package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One Redis server, with a connection for each purpose that has needed one. */
public final class Node {

    /** Separate connections keep a large claim or a {@code WAIT} from holding up the other calls. */
    public enum Purpose {
        WRITES,
        POLLS,
        CHECKS,
        /** Calls that follow an {@code ASK}, where nothing may come between {@code ASKING} and the script. */
        REDIRECTED
    }

    private static final long RECONNECT_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);

    private final Connector connector;
    private final RedisURI uri;
    private final Map<Purpose, Attempt> attempts = new EnumMap<>(Purpose.class);
    private volatile boolean retired;

    Node(Connector connector, RedisURI uri) {
        this.connector = connector;
        this.uri = uri;
    }

    public RedisURI uri() {
        return uri;
    }

    /** Returns the open connection, or an attempt at a new one that all callers share. */
    public synchronized CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connection(Purpose purpose) {
        if (retired) {
            return CompletableFuture.failedFuture(
                    new TimerStoreUnavailableException("Redis at " + this + " is no longer the primary", false, null));
        }
        Attempt attempt = attempts.get(purpose);
        if (attempt == null || attempt.isSpent()) {
            if (attempt != null) {
                attempt.close();
            }
            attempt = new Attempt(
                    connector.connect(uri).exceptionally(failure -> {
                        throw Failures.ofConnect(toString(), failure);
                    }),
                    System.nanoTime());
            attempts.put(purpose, attempt);
        }
        return attempt.connection();
    }

    /** Sends a command that is no script of ours, and gives the connection up if no answer comes. */
    <T> CompletableFuture<T> ask(Function<RedisAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
        return connection(Purpose.CHECKS)
                .thenCompose(connection -> command.apply(connection.async()).whenComplete((answer, failure) -> {
                    if (failure != null && Failures.errorReply(failure).isEmpty()) {
                        discard(connection);
                    }
                }));
    }

    /** Closes all connections for good, as another server has taken this one's place. */
    synchronized void retire() {
        retired = true;
        attempts.values().forEach(Attempt::close);
        attempts.clear();
    }

    public boolean isRetired() {
        return retired;
    }

    /** Closes a connection that went silent, or whose server is no longer the primary. */
    public synchronized void discard(StatefulRedisConnection<byte[], byte[]> connection) {
        attempts.values().removeIf(attempt -> {
            boolean found = attempt.established() == connection;
            if (found) {
                attempt.close();
            }
            return found;
        });
    }

    /** Has new calls use another connection, and leaves this one to the caller to close. Returns false on a repeat. */
    public synchronized boolean detach(StatefulRedisConnection<byte[], byte[]> connection) {
        return attempts.values().removeIf(attempt -> attempt.established() == connection);
    }

    /** Names the server without its credentials. */
    @Override
    public String toString() {
        return uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
    }

    private record Attempt(CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connection, long begunAt) {

        @Nullable
        StatefulRedisConnection<byte[], byte[]> established() {
            return connection.isDone() && !connection.isCompletedExceptionally() ? connection.join() : null;
        }

        boolean isSpent() {
            StatefulRedisConnection<byte[], byte[]> established = established();
            if (established != null) {
                return !established.isOpen();
            }
            return connection.isCompletedExceptionally() && System.nanoTime() - begunAt > RECONNECT_PAUSE;
        }

        void close() {
            var unused = connection.thenCompose(StatefulRedisConnection::closeAsync);
        }
    }
}
