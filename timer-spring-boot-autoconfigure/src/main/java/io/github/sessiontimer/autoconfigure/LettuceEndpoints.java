package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Reads from a connection factory how the application reaches Redis, whatever the factory was built from. */
final class LettuceEndpoints {

    private final LettuceConnectionFactory factory;
    private final LettuceClientConfiguration client;
    private final RedisConfiguration redis;

    private LettuceEndpoints(LettuceConnectionFactory factory) {
        this.factory = factory;
        this.client = factory.getClientConfiguration();
        this.redis = configurationOf(factory);
    }

    static RedisEndpoint of(LettuceConnectionFactory factory) {
        LettuceClientConfiguration client = factory.getClientConfiguration();
        return new RedisEndpoint(
                new LettuceEndpoints(factory).uris(),
                factory.isClusterAware(),
                client.getReadFrom().isPresent(),
                MaintenanceNotices.turnOff(client.getClientOptions().orElseGet(ClientOptions::create)),
                client.getClientResources().orElse(null));
    }

    /**
     * Reads a private field, because the factory's getters answer "localhost, no user" if it was built from a URI or
     * from a primary and its replicas.
     */
    private static RedisConfiguration configurationOf(LettuceConnectionFactory factory) {
        Field field = configurationField();
        ReflectionUtils.makeAccessible(field);
        return (RedisConfiguration) Objects.requireNonNull(ReflectionUtils.getField(field, factory));
    }

    static Field configurationField() {
        return Objects.requireNonNull(
                ReflectionUtils.findField(LettuceConnectionFactory.class, null, RedisConfiguration.class),
                "This version of Spring Data Redis is not supported");
    }

    private List<RedisURI> uris() {
        if (redis instanceof RedisClusterConfiguration cluster) {
            return cluster.getClusterNodes().stream()
                    .map(node -> server(at(node)))
                    .toList();
        }
        if (redis instanceof RedisSentinelConfiguration sentinels) {
            return List.of(server(through(sentinels)));
        }
        if (redis instanceof RedisSocketConfiguration socket) {
            return List.of(server(RedisURI.Builder.socket(socket.getSocket())));
        }
        if (redis instanceof RedisStaticMasterReplicaConfiguration nodes) {
            if (nodes.getNodes().size() > 1) {
                throw new SetupException(
                        "The Redis connection factory lists a primary and replicas without saying which is which.",
                        "Add a LettuceConnectionFactory bean for the primary's address, marked"
                                + " @Bean(defaultCandidate = false) and @SessionTimerConnectionFactory.");
            }
            RedisStandaloneConfiguration only = nodes.getNodes().get(0);
            return List.of(server(RedisURI.Builder.redis(only.getHostName(), only.getPort())));
        }
        return List.of(server(RedisURI.Builder.redis(factory.getHostName(), factory.getPort())));
    }

    private static RedisURI.Builder at(RedisNode node) {
        return RedisURI.Builder.redis(Objects.requireNonNull(node.getHost()), Objects.requireNonNull(node.getPort()));
    }

    private RedisURI.Builder through(RedisSentinelConfiguration sentinels) {
        RedisURI.Builder primary = RedisURI.builder()
                .withSentinelMasterId(
                        Objects.requireNonNull(sentinels.getMaster()).getName());
        RedisCredentialsProvider provider = client.getRedisCredentialsProviderFactory()
                .map(providers -> providers.createSentinelCredentialsProvider(sentinels))
                .orElse(null);
        for (RedisNode node : sentinels.getSentinels()) {
            RedisURI.Builder sentinel = at(node);
            authenticate(sentinel, provider, sentinels.getSentinelUsername(), sentinels.getSentinelPassword());
            primary.withSentinel(withClientSettings(sentinel));
        }
        return primary;
    }

    private RedisURI server(RedisURI.Builder address) {
        RedisCredentialsProvider provider = client.getRedisCredentialsProviderFactory()
                .map(providers -> providers.createCredentialsProvider(redis))
                .orElse(null);
        authenticate(
                address,
                provider,
                RedisConfiguration.getUsernameOrElse(redis, () -> null),
                RedisConfiguration.getPasswordOrElse(redis, RedisPassword::none));
        return withClientSettings(address.withDatabase(factory.getDatabase()));
    }

    private static void authenticate(
            RedisURI.Builder uri,
            @Nullable RedisCredentialsProvider provider,
            @Nullable String user,
            RedisPassword password) {
        if (provider != null) {
            uri.withAuthentication(provider);
        } else if (StringUtils.hasText(user)) {
            uri.withAuthentication(user, password.toOptional().orElse(new char[0]));
        } else if (password.isPresent()) {
            uri.withPassword(password.get());
        }
    }

    private RedisURI withClientSettings(RedisURI.Builder builder) {
        RedisURI uri = builder.build();
        if (uri.getSocket() == null) {
            uri.setSsl(client.isUseSsl());
            uri.setVerifyPeer(client.getVerifyMode());
            uri.setStartTls(client.isStartTls());
        }
        client.getClientName().ifPresent(uri::setClientName);
        return uri;
    }
}
