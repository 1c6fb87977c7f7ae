package io.github.sessiontimer.internal.store.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** One primary, for what is local to a server: its notifications and its configuration. */
public final class Primary {

    private final Connector connector;
    private final Node node;
    private final int slot;

    public Primary(Connector connector, Node node, int slot) {
        this.connector = connector;
        this.node = node;
        this.slot = slot;
    }

    /** Names the server, without its credentials. */
    public String name() {
        return node.toString();
    }

    /** Returns one of the slots that it serves. */
    public int slot() {
        return slot;
    }

    public CompletableFuture<String> config(String parameter) {
        return translated(node.ask(redis -> redis.configGet(parameter)))
                .thenApply(found -> found.getOrDefault(parameter, ""));
    }

    public CompletableFuture<?> configure(String parameter, String value) {
        return translated(node.ask(redis -> redis.configSet(parameter, value)));
    }

    /** Subscribes on a connection of its own, which never reconnects. The listener is called on an I/O thread. */
    public CompletableFuture<Subscription> subscribe(String channel, Consumer<byte[]> listener) {
        return translated(connector
                .connectPubSub(node.uri())
                .exceptionally(failure -> {
                    throw Failures.ofConnect(name(), failure);
                })
                .thenCompose(connection -> subscribe(connection, channel, listener)));
    }

    private static CompletionStage<Subscription> subscribe(
            StatefulRedisPubSubConnection<byte[], byte[]> connection, String channel, Consumer<byte[]> listener) {
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] from, byte[] message) {
                listener.accept(message);
            }
        });
        Subscription subscription = new Subscription(connection);
        return connection.async().subscribe(channel.getBytes(UTF_8)).handle((subscribed, failure) -> {
            if (failure != null) {
                subscription.close();
                throw Failures.ofCommand(failure);
            }
            return subscription;
        });
    }

    private static <T> CompletableFuture<T> translated(CompletionStage<T> call) {
        return call.toCompletableFuture().exceptionally(failure -> {
            throw Failures.ofCommand(failure);
        });
    }

    /** A connection that listens to one channel. */
    public static final class Subscription {

        private final StatefulRedisPubSubConnection<byte[], byte[]> connection;

        private Subscription(StatefulRedisPubSubConnection<byte[], byte[]> connection) {
            this.connection = connection;
        }

        public boolean isOpen() {
            return connection.isOpen();
        }

        /** Completes once the listener has had every message that was published before this call. */
        public CompletableFuture<?> catchUp() {
            return translated(connection.async().ping());
        }

        public void close() {
            if (connection.isOpen()) {
                var unused = connection.closeAsync();
            }
        }
    }
}
