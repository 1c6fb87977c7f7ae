package io.github.sessiontimer.testing;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A test's own connection to one server. It is opened anew when needed, and never repeats a command. */
final class AdminConnection implements AutoCloseable {

    private static final RedisClient CLIENT = RedisClient.create();

    static {
        CLIENT.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .build());
    }

    private final RedisURI uri;
    private @Nullable StatefulRedisConnection<String, String> connection;

    AdminConnection(RedisURI uri) {
        this.uri = uri;
        uri.setTimeout(Duration.ofSeconds(20));
    }

    synchronized RedisCommands<String, String> commands() {
        if (connection == null || !connection.isOpen()) {
            connection = CLIENT.connect(uri);
        }
        return connection.sync();
    }

    @Override
    public synchronized void close() {
        if (connection != null && connection.isOpen()) {
            connection.close();
        }
        connection = null;
    }
}
