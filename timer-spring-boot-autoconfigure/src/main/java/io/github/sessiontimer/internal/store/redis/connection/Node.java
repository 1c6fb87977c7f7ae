package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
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

    /** A server that refuses every call would otherwise get a new connection for each attempt. */
    private static final long MIN_AGE_TO_DETACH = TimeUnit.MILLISECONDS.toNanos(250);

    /** A server that hangs up on the same command so many times in a row is taken not to support it. */
    private static final int MAX_HANG_UPS = 3;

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

    /** Returns another server, which is reached with the credentials and settings of this one. */
    Node at(String host, int port) {
        RedisURI other = RedisURI.builder(uri).withHost(host).withPort(port).build();
        other.setSocket(null);
        return new Node(connector, other);
    }

    /** Returns the open connection, or an attempt at a new one that all callers share. */
    public synchronized CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connection(Purpose purpose) {
        if (retired) {
            return CompletableFuture.failedFuture(
                    new TimerStoreUnavailableException("Redis at " + this + " is no longer the primary", false, null));
        }
        Clients clients = connector.use();
        if (clients == null) {
            return CompletableFuture.failedFuture(Failures.closed(false));
        }
        Attempt attempt = attempts.get(purpose);
        if (attempt == null || attempt.clients() != clients || attempt.needsReplacing()) {
            if (attempt != null) {
                attempt.close();
            }
            attempt = new Attempt(clients, translated(clients.connect(uri)), System.nanoTime());
            attempts.put(purpose, attempt);
        }
        return attempt.connection();
    }

    /** Returns whether any of the shared connections is open. */
    public synchronized boolean isConnected() {
        return attempts.values().stream()
                .map(Attempt::established)
                .anyMatch(connection -> connection != null && connection.isOpen());
    }

    /** Sends a plain command on a shared connection, and replaces that connection if it is of no more use. */
    <T> CompletableFuture<T> ask(Function<RedisAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
        return connection(Purpose.CHECKS)
                .thenCompose(connection -> command.apply(connection.async()).whenComplete((answer, failure) -> {
                    if (failure != null && Failures.needsNewConnection(failure)) {
                        discard(connection);
                    }
                }));
    }

    /**
     * Sends a command that a proxy may not support. It gets a connection of its own, as some proxies hang up on such a
     * command. The future fails only with a {@link SessionTimerException}.
     */
    <T> CompletableFuture<T> probe(
            String name, Function<RedisAsyncCommands<byte[], byte[]>, CompletionStage<T>> command) {
        return retryingHangUps(
                name,
                1,
                () -> open(clients -> clients.connect(uri))
                        .thenCompose(connection -> command.apply(connection.async())
                                .whenComplete((answer, failure) -> Connector.close(connection))));
    }

    /**
     * Subscribes on a connection of its own. The listener is called on an I/O thread. The future fails only with a
     * {@link SessionTimerException}.
     */
    public CompletableFuture<ChannelSubscription> subscribe(String channel, Consumer<byte[]> listener) {
        return retryingHangUps(
                "SUBSCRIBE",
                1,
                () -> open(clients -> clients.connectPubSub(uri))
                        .thenCompose(connection -> ChannelSubscription.over(connection, channel, listener)));
    }

    private <T> CompletableFuture<T> retryingHangUps(String name, int attempt, Supplier<CompletableFuture<T>> send) {
        return send.get().exceptionallyCompose(failure -> {
            boolean connected = !(Failures.unwrap(failure) instanceof SessionTimerException);
            if (!connected || !Failures.isHangUp(failure)) {
                throw Failures.ofCommand(failure);
            }
            if (attempt == MAX_HANG_UPS) {
                throw new SessionTimerException("Redis at " + this + " closes the connection at " + name
                        + ", as twemproxy does at a command that it does not support.");
            }
            return retryingHangUps(name, attempt + 1, send);
        });
    }

    private <C> CompletableFuture<C> open(Function<Clients, CompletableFuture<C>> connect) {
        Clients clients = connector.use();
        return clients == null
                ? CompletableFuture.failedFuture(Failures.closed(false))
                : translated(connect.apply(clients));
    }

    private <C> CompletableFuture<C> translated(CompletableFuture<C> connecting) {
        return connecting.exceptionally(failure -> {
            throw Failures.ofConnect(toString(), failure);
        });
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

    /**
     * Has new calls use another connection, and leaves this one to the caller to close. Returns false on a repeat, or if
     * the connection is so new that it stays in use.
     */
    public synchronized boolean detach(StatefulRedisConnection<byte[], byte[]> connection) {
        long now = System.nanoTime();
        return attempts.values()
                .removeIf(
                        attempt -> attempt.established() == connection && now - attempt.begunAt() > MIN_AGE_TO_DETACH);
    }

    /** Names the server without its credentials. */
    @Override
    public String toString() {
        return uri.getSocket() != null ? uri.getSocket() : uri.getHost() + ":" + uri.getPort();
    }

    private record Attempt(
            Clients clients, CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connection, long begunAt) {

        @Nullable
        StatefulRedisConnection<byte[], byte[]> established() {
            return connection.isDone() && !connection.isCompletedExceptionally() ? connection.join() : null;
        }

        boolean needsReplacing() {
            StatefulRedisConnection<byte[], byte[]> established = established();
            if (established != null) {
                return !established.isOpen();
            }
            return connection.isCompletedExceptionally() && System.nanoTime() - begunAt > RECONNECT_PAUSE;
        }

        void close() {
            var unused = connection.thenAccept(Connector::close);
        }
    }
}
