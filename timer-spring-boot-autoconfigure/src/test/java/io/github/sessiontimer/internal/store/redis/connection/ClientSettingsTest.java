package io.github.sessiontimer.internal.store.redis.connection;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SocketOptions.TcpUserTimeoutOptions;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A TCP user timeout reaches a socket only through a native transport, which is not on this class path. */
class ClientSettingsTest {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theTcpUserTimeoutIsCarriedOverAndKeepAliveIsOn(boolean hostKeepsAlive) {
        ClientOptions host = ClientOptions.builder()
                .socketOptions(SocketOptions.builder()
                        .keepAlive(hostKeepsAlive)
                        .tcpNoDelay(false)
                        .tcpUserTimeout(TcpUserTimeoutOptions.builder()
                                .enable()
                                .tcpUserTimeout(ofSeconds(7))
                                .build())
                        .build())
                .build();

        SocketOptions own = new ClientSettings(new RedisEndpoint(List.of(), false, false, host, null), ofSeconds(1))
                .options(false, false)
                .getSocketOptions();

        assertThat(own.isEnableTcpUserTimeout()).isTrue();
        assertThat(own.getTcpUserTimeout().getTcpUserTimeout()).hasSeconds(7);
        assertThat(own.isTcpNoDelay()).isFalse();
        assertThat(own.isKeepAlive()).isTrue();
    }
}
