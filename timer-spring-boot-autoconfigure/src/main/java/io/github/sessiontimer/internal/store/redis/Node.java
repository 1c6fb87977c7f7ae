package io.github.sessiontimer.internal.store.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One Redis server, or the primary that its sentinels name, with a connection for each purpose that has needed one. */
final class Node {

    /** Separate connections keep a large claim or a {@code WAIT} from holding up the other calls. */
    enum Purpose {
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

    Node(Connector connector, RedisURI uri) {
        this.connector = connector;
        this.uri = uri;
    }

    RedisURI uri() {
        return uri;
    }

    /** Returns the open connection, or an attempt at a new one that all callers share. */
    synchronized CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connection(Purpose purpose) {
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

    /** Closes a connection that went silent, or whose server is no longer the primary. */
    synchronized void discard(StatefulRedisConnection<byte[], byte[]> connection) {
        attempts.values().removeIf(attempt -> {
            boolean found = attempt.established() == connection;
            if (found) {
                attempt.close();
            }
            return found;
        });
    }

    /** Names the server without its credentials. */
    @Override
    public String toString() {
        if (uri.getSentinelMasterId() != null) {
            return "the primary that Sentinel calls '" + uri.getSentinelMasterId() + "'";
        }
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
            StatefulRedisConnection<byte[], byte[]> established = established();
            if (established != null) {
                var unused = established.closeAsync();
            }
        }
    }
}
