package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslVerifyMode;
import io.lettuce.core.StaticCredentialsProvider;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

/** No factory here is started, so nothing connects to these addresses. */
class LettuceEndpointsTest {

    private static final ClientOptions OPTIONS =
            ClientOptions.builder().pingBeforeActivateConnection(false).build();
    private static final LettuceClientConfiguration TLS = LettuceClientConfiguration.builder()
            .clientName("chat-1")
            .clientOptions(OPTIONS)
            .useSsl()
            .verifyPeer(SslVerifyMode.CA)
            .build();

    @Test
    void aFactoryBuiltFromAUriKeepsItsAddressUserAndDatabase() {
        RedisEndpoint endpoint =
                endpoint(LettuceConnectionFactory.createRedisConfiguration("redis://app:secret@a.invalid:7000/4"), TLS);
        RedisURI uri = endpoint.uris().get(0);
        assertThat(describe(uri)).isEqualTo("app:secret@a.invalid:7000 tls=true");
        assertThat(uri.getDatabase()).isEqualTo(4);
        assertThat(uri.getClientName()).isEqualTo("chat-1");
        assertThat(uri.getVerifyMode()).isEqualTo(SslVerifyMode.CA);
        assertThat(endpoint.options()).isSameAs(OPTIONS);
        assertThat(endpoint.cluster()).isFalse();
    }

    @Test
    void sentinelsHaveCredentialsOfTheirOwn() {
        RedisSentinelConfiguration sentinels =
                new RedisSentinelConfiguration("main", Set.of("a.invalid:1", "b.invalid:2"));
        sentinels.setUsername("app");
        sentinels.setPassword("data");
        sentinels.setSentinelUsername("watch");
        sentinels.setSentinelPassword("sentinel");
        RedisURI uri = endpoint(sentinels, TLS).uris().get(0);
        assertThat(uri.getSentinelMasterId()).isEqualTo("main");
        assertThat(describe(uri)).startsWith("app:data@").endsWith("tls=true");
        assertThat(uri.getSentinels())
                .map(LettuceEndpointsTest::describe)
                .containsExactlyInAnyOrder(
                        "watch:sentinel@a.invalid:1 tls=true", "watch:sentinel@b.invalid:2 tls=true");
    }

    @Test
    void everySeedOfAClusterGetsThePassword() {
        RedisClusterConfiguration cluster = new RedisClusterConfiguration(List.of("a.invalid:1", "b.invalid:2"));
        cluster.setPassword("secret");
        RedisEndpoint endpoint = endpoint(cluster, TLS);
        assertThat(endpoint.cluster()).isTrue();
        assertThat(endpoint.uris())
                .map(LettuceEndpointsTest::describe)
                .containsExactlyInAnyOrder("null:secret@a.invalid:1 tls=true", "null:secret@b.invalid:2 tls=true");
    }

    @Test
    void aSocketIsKept() {
        RedisSocketConfiguration socket = new RedisSocketConfiguration("redis.sock");
        socket.setDatabase(2);
        RedisURI uri = endpoint(socket, LettuceClientConfiguration.defaultConfiguration())
                .uris()
                .get(0);
        assertThat(uri.getSocket()).isEqualTo("redis.sock");
        assertThat(uri.getDatabase()).isEqualTo(2);
    }

    @Test
    void aCredentialsProviderIsPassedOnSoThatTokensRotate() {
        RedisCredentialsProvider tokens = new StaticCredentialsProvider("app", "token".toCharArray());
        LettuceClientConfiguration client = LettuceClientConfiguration.builder()
                .redisCredentialsProviderFactory(new RedisCredentialsProviderFactory() {
                    @Override
                    public RedisCredentialsProvider createCredentialsProvider(RedisConfiguration redis) {
                        return tokens;
                    }
                })
                .build();
        RedisURI uri = endpoint(new RedisStandaloneConfiguration("a.invalid"), client)
                .uris()
                .get(0);
        assertThat(uri.getCredentialsProvider()).isSameAs(tokens);
    }

    @Test
    void aListOfPrimaryAndReplicasIsNotGuessedAt() {
        RedisStaticMasterReplicaConfiguration nodes = new RedisStaticMasterReplicaConfiguration("a.invalid", 1);
        assertThat(endpoint(nodes, TLS).uris().get(0).getHost()).isEqualTo("a.invalid");
        nodes.addNode("b.invalid", 2);
        assertThatThrownBy(() -> endpoint(nodes, TLS)).hasMessageContaining("@SessionTimerConnectionFactory");
    }

    private static RedisEndpoint endpoint(RedisConfiguration redis, LettuceClientConfiguration client) {
        return LettuceEndpoints.of(new LettuceConnectionFactory(redis, client));
    }

    private static String describe(RedisURI uri) {
        RedisCredentials credentials =
                uri.getCredentialsProvider().resolveCredentials().block();
        return "%s:%s@%s:%d tls=%s"
                .formatted(
                        credentials.getUsername(),
                        new String(credentials.getPassword()),
                        uri.getHost(),
                        uri.getPort(),
                        uri.isSsl());
    }
}
