package io.github.sessiontimer.internal.store.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A connection that listens to one channel, and never reconnects. */
public final class ChannelSubscription {

    private final StatefulRedisPubSubConnection<byte[], byte[]> connection;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private ChannelSubscription(StatefulRedisPubSubConnection<byte[], byte[]> connection, Consumer<byte[]> listener) {
        this.connection = connection;
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(byte[] from, byte[] message) {
                listener.accept(message);
            }
        });
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> disconnected) {
                ended.complete(true);
            }
        });
    }

    static CompletionStage<ChannelSubscription> over(
            StatefulRedisPubSubConnection<byte[], byte[]> connection, String channel, Consumer<byte[]> listener) {
        ChannelSubscription subscription = new ChannelSubscription(connection, listener);
        return connection
                .async()
                .subscribe(channel.getBytes(UTF_8))
                .thenApply(subscribed -> subscription)
                .whenComplete((subscribed, failure) -> {
                    if (failure != null) {
                        subscription.close();
                    }
                });
    }

    public boolean isOpen() {
        return connection.isOpen();
    }

    /** Completes when either side has closed the connection. */
    public CompletableFuture<?> ended() {
        return ended;
    }

    /** Completes once the listener has had every message that was published before this call. */
    public CompletableFuture<?> catchUp() {
        return connection.async().ping().toCompletableFuture().exceptionally(failure -> {
            throw Failures.ofCommand(failure);
        });
    }

    public void close() {
        Connector.close(connection);
        ended.complete(true);
    }
}
