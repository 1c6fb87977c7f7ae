package io.github.sessiontimer.autoconfigure;

import static io.github.sessiontimer.autoconfigure.Runners.onRedis;
import static io.github.sessiontimer.autoconfigure.Runners.timersOnly;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimerConnectionFactory;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.ClientOptions.ReauthenticateBehavior;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SocketOptions.KeepAliveOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.resolver.AbstractAddressResolver;
import io.netty.resolver.AddressResolver;
import io.netty.resolver.AddressResolverGroup;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Promise;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** What the application has set up for its own connections holds for those of the timers. */
class HostSettingsTest {

    private final RedisServer redis = RedisServer.start();

    @AfterEach
    void stopRedis() {
        redis.close();
    }

    @Test
    void theHostsResolverDecidesWhichRedisGetsTheTimers() {
        try (RedisServer resolved = RedisServer.start()) {
            ClientResources resources = ClientResources.builder()
                    .addressResolverGroup(resolvingTo(new InetSocketAddress(resolved.host(), resolved.port())))
                    .build();
            host(LettuceClientConfiguration.builder().clientResources(resources))
                    .run(context -> context.getBean(SessionTimerService.class).start("a"));
            resources.shutdown().syncUninterruptibly();

            assertThat(resolved.admin().keys("session-timer:*")).isNotEmpty();
            assertThat(redis.admin().keys("*")).isEmpty();
        }
    }

    @Test
    void theHostsKeepAliveAndConnectTimeoutReachTheSockets() {
        List<Channel> channels = new CopyOnWriteArrayList<>();
        ClientResources resources = ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {
                    @Override
                    public void afterChannelInitialized(Channel channel) {
                        channels.add(channel);
                    }
                })
                .build();
        SocketOptions sockets = SocketOptions.builder()
                .connectTimeout(ofSeconds(9))
                .keepAlive(
                        KeepAliveOptions.builder().enable().idle(ofSeconds(42)).build())
                .build();
        host(LettuceClientConfiguration.builder()
                        .clientResources(resources)
                        .clientOptions(
                                ClientOptions.builder().socketOptions(sockets).build()))
                .run(context -> {
                    context.getBean(SessionTimerService.class).start("a");
                    assertThat(channels.get(0).config()).satisfies(socket -> {
                        assertThat(socket.getOption(ChannelOption.SO_KEEPALIVE)).isTrue();
                        assertThat(socket.getOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE)))
                                .isEqualTo(42);
                        assertThat(socket.getConnectTimeoutMillis()).isEqualTo(9000);
                    });
                });
        resources.shutdown().syncUninterruptibly();
    }

    @Test
    void withReadFromTheConfiguredServerMayBeAReplicaAndMayBePromoted() {
        try (RedisServer replica = RedisServer.start("replicaof " + redis.host() + " " + redis.port())) {
            onRedis("spring.data.redis.host=" + replica.host(), "spring.data.redis.port=" + replica.port())
                    .withPropertyValues("spring.data.redis.lettuce.read-from=replica-preferred")
                    .run(context -> {
                        SessionTimerService timers = context.getBean(SessionTimerService.class);
                        assertThat(timers.start("before")).isEqualTo(StartResult.STARTED);
                        assertThat(redis.admin().keys("session-timer:*")).isNotEmpty();

                        replica.admin().replicaofNoOne();
                        redis.admin().replicaof(replica.host(), replica.port());

                        await().atMost(ofSeconds(45))
                                .ignoreException(TimerStoreUnavailableException.class)
                                .until(() -> timers.start("after") == StartResult.STARTED);
                    });
        }
    }

    @Test
    void hintsArriveUnderResp2WithReauthentication() {
        assertDeliversByHint(ClientOptions.builder()
                .protocolVersion(ProtocolVersion.RESP2)
                .reauthenticateBehavior(ReauthenticateBehavior.ON_NEW_CREDENTIALS));
    }

    @Test
    void theHostsScriptCharsetDoesNotGarbleTheScripts() {
        assertDeliversByHint(ClientOptions.builder().scriptCharset(UTF_16));
    }

    /** Has the proxy that {@code @RefreshScope} makes. */
    static class ScopedClass {
        @Bean
        @Scope(value = "refresh", proxyMode = ScopedProxyMode.TARGET_CLASS)
        LettuceConnectionFactory factory(RedisStandaloneConfiguration server) {
            return new LettuceConnectionFactory(server);
        }
    }

    static class ScopedInterfaceWithMark {
        @Bean(defaultCandidate = false)
        @SessionTimerConnectionFactory
        @Scope(value = "refresh", proxyMode = ScopedProxyMode.INTERFACES)
        RedisConnectionFactory factory(RedisStandaloneConfiguration server) {
            return new LettuceConnectionFactory(server);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {ScopedClass.class, ScopedInterfaceWithMark.class})
    void aFactoryBehindAScopedProxyIsRead(Class<?> configuration) {
        timersOnly()
                .withPropertyValues("session-timer.command-timeout=20s")
                .withInitializer(context -> context.getBeanFactory().registerScope("refresh", new SimpleThreadScope()))
                .withBean(RedisStandaloneConfiguration.class, this::server)
                .withUserConfiguration(configuration)
                .run(context -> {
                    assertThat(context.getBean(SessionTimerService.class).start("a"))
                            .isEqualTo(StartResult.STARTED);
                    assertThat(redis.admin().keys("session-timer:*")).isNotEmpty();
                    ((LettuceConnectionFactory) context.getBean("scopedTarget.factory")).destroy();
                });
    }

    private void assertDeliversByHint(ClientOptions.Builder options) {
        host(LettuceClientConfiguration.builder().clientOptions(options.build()))
                .withPropertyValues("session-timer.poll-interval=1m")
                .withBean(Heard.class)
                .run(context -> {
                    await().atMost(ofSeconds(30))
                            .until(() -> !redis.admin().pubsubChannels().isEmpty());
                    context.getBean(SessionTimerService.class).start("a", ofMillis(100));
                    assertThat(context.getBean(Heard.class).next().sessionId()).isEqualTo("a");
                });
    }

    private RedisStandaloneConfiguration server() {
        return new RedisStandaloneConfiguration(redis.host(), redis.port());
    }

    private ApplicationContextRunner host(LettuceClientConfigurationBuilder client) {
        return timersOnly()
                .withPropertyValues("session-timer.command-timeout=20s")
                .withBean(LettuceConnectionFactory.class, () -> new LettuceConnectionFactory(server(), client.build()));
    }

    private static AddressResolverGroup<InetSocketAddress> resolvingTo(InetSocketAddress target) {
        return new AddressResolverGroup<>() {
            @Override
            protected AddressResolver<InetSocketAddress> newResolver(EventExecutor executor) {
                return new AbstractAddressResolver<>(executor, InetSocketAddress.class) {
                    @Override
                    protected boolean doIsResolved(InetSocketAddress address) {
                        return false;
                    }

                    @Override
                    protected void doResolve(InetSocketAddress address, Promise<InetSocketAddress> promise) {
                        promise.setSuccess(target);
                    }

                    @Override
                    protected void doResolveAll(InetSocketAddress address, Promise<List<InetSocketAddress>> promise) {
                        promise.setSuccess(List.of(target));
                    }
                };
            }
        };
    }
}
