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
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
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

    /**
     * Shared while a connection is begun, and exclusive to close. One that is begun after the shutdown would make a new
     * client, or new event loops, which nothing would close.
     */
    private final ReadWriteLock closing = new ReentrantReadWriteLock();

    private final Set<CompletableFuture<?>> opening = ConcurrentHashMap.newKeySet();

    /** Lettuce leaves a channel open that connects while its event loop ends. This group closes latecomers too. */
    private final ChannelGroup channels = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);

    private volatile boolean closed;

    Clients(ClientSettings settings) {
        this.settings = settings;
        this.resources = settings.newResources(channels);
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

    @SuppressWarnings("CollectionUndefinedEquality") // A future is known by its identity.
    private <C> CompletableFuture<C> open(
            RedisURI address, boolean subscribes, BiFunction<RedisClient, RedisURI, CompletionStage<C>> connect) {
        unanswered.incrementAndGet();
        // Lettuce begins with the host's look-up of the address, which may block, and the caller may be an event loop.
        CompletableFuture<C> connection = CompletableFuture.completedFuture(settings.forHandshake(address))
                .thenComposeAsync(
                        uri -> begin(new Kind(subscribes, false), uri, connect), resources.eventExecutorGroup())
                .exceptionallyCompose(failure -> {
                    if (!settings.negotiatesProtocol() || !refusesHello(failure)) {
                        return CompletableFuture.failedFuture(failure);
                    }
                    // Such a proxy does not know CLIENT SETNAME either.
                    RedisURI unnamed = settings.forHandshake(address);
                    unnamed.setClientName(null);
                    return begin(new Kind(subscribes, true), unnamed, connect);
                })
                .thenCompose(opened -> afterQueuedEvents().thenApply(active -> opened));
        opening.add(connection);
        return connection.whenComplete((opened, failure) -> {
            opening.remove(connection);
            unanswered.decrementAndGet();
        });
    }

    /**
     * With a provider of credentials, Lettuce may end a handshake outside the event loop, and hand the connection over
     * while its activation is still queued there. Until then it rejects commands.
     */
    private CompletableFuture<Void> afterQueuedEvents() {
        return CompletableFuture.allOf(channels.stream()
                .map(Channel::eventLoop)
                .distinct()
                .map(loop -> CompletableFuture.runAsync(() -> {}, loop))
                .toArray(CompletableFuture<?>[]::new));
    }

    private <C> CompletionStage<C> begin(
            Kind kind, RedisURI uri, BiFunction<RedisClient, RedisURI, CompletionStage<C>> connect) {
        if (!closing.readLock().tryLock()) {
            return CompletableFuture.failedFuture(Failures.closed(false));
        }
        try {
            return closed ? CompletableFuture.failedFuture(Failures.closed(false)) : connect.apply(client(kind), uri);
        } finally {
            closing.readLock().unlock();
        }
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
        closed = true;
        awaitBeginnings(timeout);
        channels.close().awaitUninterruptibly(timeout.toMillis());
        byKind.values().forEach(client -> client.shutdown(Duration.ZERO, timeout));
        resources.shutdown(0, timeout.toMillis(), TimeUnit.MILLISECONDS).awaitUninterruptibly(timeout.toMillis());
        // Lettuce may never complete a handshake whose event loop has ended.
        opening.forEach(connection -> connection.completeExceptionally(Failures.closed(false)));
    }

    /** A look-up of the address that hangs is not waited for. The event loops that it would then use are gone. */
    private void awaitBeginnings(Duration timeout) {
        try {
            if (closing.writeLock().tryLock(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
                closing.writeLock().unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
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
