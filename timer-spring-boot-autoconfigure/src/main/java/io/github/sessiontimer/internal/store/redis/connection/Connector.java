package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections, on threads of its own, so that a host that blocks its event loops cannot cost a lease.
 *
 * <p>They never reconnect by themselves: Lettuce would send the commands in flight again, and a script would run twice.
 */
public final class Connector implements AutoCloseable {

    private final ClientResources resources;
    private final RedisClient client;
    private final Duration timeout;

    public Connector(RedisEndpoint endpoint, Duration timeout) {
        this.timeout = timeout;
        this.resources = resources(endpoint.hostResources());
        this.client = RedisClient.create(resources);
        client.setOptions(endpoint.options()
                .mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE)
                .socketOptions(socketOptions(endpoint.options().getSocketOptions(), timeout))
                .timeoutOptions(TimeoutOptions.enabled(timeout))
                .build());
    }

    /** Without keep-alive, a firewall forgets a connection that is seldom used, and the next call on it fails. */
    private static SocketOptions socketOptions(SocketOptions host, Duration timeout) {
        SocketOptions.Builder options = host.mutate().connectTimeout(timeout);
        if (!host.isKeepAlive()) {
            options.keepAlive(SocketOptions.KeepAliveOptions.builder()
                    .enable()
                    .idle(Duration.ofSeconds(15))
                    .interval(Duration.ofSeconds(5))
                    .count(3)
                    .build());
        }
        return options.build();
    }

    private static ClientResources resources(@Nullable ClientResources host) {
        ClientResources.Builder builder = DefaultClientResources.builder()
                .ioThreadPoolSize(2)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .threadFactoryProvider(pool -> new DefaultThreadFactory("session-timer-" + pool, true));
        if (host != null) {
            builder.socketAddressResolver(host.socketAddressResolver()).nettyCustomizer(host.nettyCustomizer());
        }
        return builder.build();
    }

    CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect(RedisURI uri) {
        return attempt(uri, () -> client.connectAsync(ByteArrayCodec.INSTANCE, uri));
    }

    public CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connectPubSub(RedisURI uri) {
        return attempt(uri, () -> client.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri));
    }

    private <C> CompletableFuture<C> attempt(RedisURI uri, Supplier<CompletionStage<C>> connect) {
        // The URI's timeout is the one that bounds the handshake.
        uri.setTimeout(timeout);
        try {
            return connect.get().toCompletableFuture();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    @Override
    public void close() {
        client.shutdown(Duration.ZERO, timeout);
        resources.shutdown(0, timeout.toMillis(), TimeUnit.MILLISECONDS).awaitUninterruptibly(timeout.toMillis());
    }
}
