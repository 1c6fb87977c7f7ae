package io.github.sessiontimer.internal.store.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.ClientOptions.ReauthenticateBehavior;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;

/**
 * Derives the settings of the store's Lettuce clients from those of the host. Whatever decides where a connection goes,
 * how it is secured and how its socket behaves is carried over. Threads, timeouts and reconnecting are the store's own.
 *
 * @param timeout the store's command timeout
 */
record ClientSettings(RedisEndpoint endpoint, Duration timeout) {

    /** Returns whether the host leaves it to the handshake to choose between RESP3 and RESP2. */
    boolean negotiatesProtocol() {
        return endpoint.options().getConfiguredProtocolVersion() == null;
    }

    /** Returns the options of a connection. It never reconnects, as Lettuce would then send its scripts again. */
    ClientOptions options(boolean subscribes, boolean forceResp2) {
        ClientOptions host = endpoint.options();
        ClientOptions.Builder options = host.mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE)
                // A script's digest is that of its UTF-8 bytes.
                .scriptCharset(UTF_8)
                .socketOptions(withKeepAlive(host.getSocketOptions()))
                .timeoutOptions(TimeoutOptions.enabled(timeout));
        if (forceResp2) {
            options.protocolVersion(ProtocolVersion.RESP2);
        }
        if (subscribes && (forceResp2 || host.getConfiguredProtocolVersion() == ProtocolVersion.RESP2)) {
            // RESP2 allows no AUTH on a subscribed connection, so Lettuce would refuse to open one. When Redis drops
            // it for its expired credentials, the next one is opened with the current ones.
            options.reauthenticateBehavior(ReauthenticateBehavior.DEFAULT);
        }
        return options.build();
    }

    /** Without keep-alive, a firewall forgets a connection that is seldom used, and the next call on it fails. */
    private static SocketOptions withKeepAlive(SocketOptions host) {
        if (host.isKeepAlive()) {
            return host;
        }
        // Lettuce 6 drops the TCP user timeout in mutate().
        return host.mutate()
                .tcpUserTimeout(host.getTcpUserTimeout())
                .keepAlive(SocketOptions.KeepAliveOptions.builder()
                        .enable()
                        .idle(Duration.ofSeconds(15))
                        .interval(Duration.ofSeconds(5))
                        .count(3)
                        .build())
                .build();
    }

    /** Returns a copy of the address whose handshake ends in time, and sends no {@code CLIENT SETINFO}. */
    RedisURI forHandshake(RedisURI address) {
        RedisURI uri = RedisURI.builder(address).withTimeout(timeout).build();
        // Some proxies hang up on CLIENT SETINFO.
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        return uri;
    }

    /**
     * Starts threads of the store's own, so that a host that blocks its event loops cannot cost a lease.
     *
     * @param channels gets each channel that is opened
     */
    ClientResources newResources(ChannelGroup channels) {
        ClientResources host = endpoint.hostResources();
        ClientResources.Builder builder = DefaultClientResources.builder()
                .ioThreadPoolSize(2)
                .computationThreadPoolSize(2)
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .nettyCustomizer(customizer(
                        host == null ? DefaultClientResources.DEFAULT_NETTY_CUSTOMIZER : host.nettyCustomizer(),
                        channels))
                .threadFactoryProvider(pool -> new DefaultThreadFactory("session-timer-" + pool, true));
        if (host != null) {
            builder.socketAddressResolver(host.socketAddressResolver())
                    .addressResolverGroup(host.addressResolverGroup());
        }
        return builder.build();
    }

    /** The timeout is set here, as Lettuce 6 cannot change it in the socket options without losing their keep-alive. */
    private NettyCustomizer customizer(NettyCustomizer host, ChannelGroup channels) {
        long millis = Math.min(
                timeout.toMillis(),
                endpoint.options().getSocketOptions().getConnectTimeout().toMillis());
        return new NettyCustomizer() {
            @Override
            public void afterBootstrapInitialized(Bootstrap bootstrap) {
                host.afterBootstrapInitialized(
                        bootstrap.option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Math.toIntExact(millis)));
            }

            @Override
            public void afterChannelInitialized(Channel channel) {
                host.afterChannelInitialized(channel);
                channels.add(channel);
            }
        };
    }
}
