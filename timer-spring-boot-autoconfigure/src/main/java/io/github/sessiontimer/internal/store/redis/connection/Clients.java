package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.event.command.CommandFailedEvent;
import io.lettuce.core.event.command.CommandListener;
import io.lettuce.core.event.command.CommandStartedEvent;
import io.lettuce.core.event.command.CommandSucceededEvent;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;

/** The Lettuce clients that share one set of event loops. Closing them closes every connection that they opened. */
final class Clients implements AutoCloseable {

    /** Lettuce keeps options for a whole client, so each kind of connection needs a client of its own. */
    private record Kind(boolean subscribes, boolean forceResp2) {}

    private final ClientSettings settings;
    private final ClientResources resources;
    private final Map<Kind, RedisClient> byKind = new ConcurrentHashMap<>();

    /** The handshakes and commands that wait for an answer. */
    private final AtomicInteger unanswered = new AtomicInteger();

    Clients(ClientSettings settings) {
        this.settings = settings;
        this.resources = settings.newResources();
    }

    boolean isBusy() {
        return unanswered.get() > 0;
    }

    CompletableFuture<StatefulRedisConnection<byte[], byte[]>> connect(RedisURI address) {
        return open(address, false, (client, uri) -> client.connectAsync(ByteArrayCodec.INSTANCE, uri));
    }

    CompletableFuture<StatefulRedisPubSubConnection<byte[], byte[]>> connectPubSub(RedisURI address) {
        return open(address, true, (client, uri) -> client.connectPubSubAsync(ByteArrayCodec.INSTANCE, uri));
    }

    private <C> CompletableFuture<C> open(
            RedisURI address, boolean subscribes, BiFunction<RedisClient, RedisURI, CompletionStage<C>> connect) {
        unanswered.incrementAndGet();
        // Lettuce begins with the host's look-up of the address, which may block, and the caller may be an event loop.
        return CompletableFuture.completedFuture(settings.forHandshake(address))
                .thenComposeAsync(
                        uri -> connect.apply(client(new Kind(subscribes, false)), uri), resources.eventExecutorGroup())
                .exceptionallyCompose(failure -> {
                    if (!settings.negotiatesProtocol() || !refusesHello(failure)) {
                        return CompletableFuture.failedFuture(failure);
                    }
                    // Such a proxy does not know CLIENT SETNAME either.
                    RedisURI unnamed = settings.forHandshake(address);
                    unnamed.setClientName(null);
                    return connect.apply(client(new Kind(subscribes, true)), unnamed);
                })
                .whenComplete((connection, failure) -> unanswered.decrementAndGet());
    }

    /** Lettuce falls back to RESP2 after "ERR unknown command" only. twemproxy hangs up, and Envoy has other words. */
    private static boolean refusesHello(Throwable failure) {
        return Failures.isHangUp(failure) || Failures.errorReply(failure).contains("unsupported command");
    }

    private RedisClient client(Kind wanted) {
        return byKind.computeIfAbsent(wanted, kind -> {
            RedisClient client = RedisClient.create(resources);
            client.setOptions(settings.options(kind.subscribes(), kind.forceResp2()));
            if (!kind.subscribes()) {
                client.addListener(new CommandCounter());
            }
            return client;
        });
    }

    @Override
    public void close() {
        Duration timeout = settings.timeout();
        byKind.values().forEach(client -> client.shutdown(Duration.ZERO, timeout));
        resources.shutdown(0, timeout.toMillis(), TimeUnit.MILLISECONDS).awaitUninterruptibly(timeout.toMillis());
    }

    private final class CommandCounter implements CommandListener {

        @Override
        public void commandStarted(CommandStartedEvent event) {
            unanswered.incrementAndGet();
        }

        @Override
        public void commandSucceeded(CommandSucceededEvent event) {
            unanswered.decrementAndGet();
        }

        @Override
        public void commandFailed(CommandFailedEvent event) {
            unanswered.decrementAndGet();
        }
    }
}
