package io.github.sessiontimer.internal.store.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConnectorTest {

    private final RedisURI uri = RedisExtension.shared().uri();

    @Test
    void aPasswordNeverTakesAShortcutAroundTls() {
        try (Connector connector = new Connector(RedisEndpoint.of(uri), ofSeconds(20))) {
            var connection = connector.connect(uri).join();

            assertThat(connector.shortcutBeside(connection, uri)).isNotNull();
            assertThat(connector.shortcutBeside(
                            connection, RedisURI.builder(uri).withSsl(true).build()))
                    .isNull();
        }
    }

    @Test
    void noShortcutGoesAroundTheHostsOwnChannelSetup() {
        ClientResources host = ClientResources.builder()
                .nettyCustomizer(new NettyCustomizer() {})
                .build();
        RedisEndpoint endpoint = new RedisEndpoint(List.of(uri), false, ClientOptions.create(), host);
        try (Connector connector = new Connector(endpoint, ofSeconds(20))) {
            assertThat(connector.shortcutBeside(connector.connect(uri).join(), uri))
                    .isNull();
        } finally {
            var unused = host.shutdown();
        }
    }
}
