package io.github.sessiontimer.benchmarks.systems;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.SslOptions;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The Redis on loopback that the harness has started for this process. */
public final class RedisAddress {

    /** The system property that holds its port. */
    public static final String PORT_PROPERTY = "bench.redis.port";

    /** The system property that holds the path of its certificate, if it takes TLS. */
    public static final String CERTIFICATE_PROPERTY = "bench.redis.certificate";

    static final String HOST = "127.0.0.1";

    private RedisAddress() {}

    static int port() {
        Integer port = Integer.getInteger(PORT_PROPERTY);
        if (port == null) {
            throw new IllegalStateException(PORT_PROPERTY + " is not set. Run this program through scripts/bench.");
        }
        return port;
    }

    static Optional<Path> certificate() {
        return Optional.ofNullable(System.getProperty(CERTIFICATE_PROPERTY)).map(Path::of);
    }

    static String uri() {
        return "redis://" + HOST + ":" + port();
    }

    /** Returns what Spring Boot sets up by default: Lettuce, with one shared connection. */
    static LettuceConnectionFactory connectionFactory() {
        var client = LettuceClientConfiguration.builder();
        certificate().ifPresent(certificate -> {
            SslOptions trust =
                    SslOptions.builder().trustManager(certificate.toFile()).build();
            client.clientOptions(ClientOptions.builder().sslOptions(trust).build())
                    .useSsl();
        });
        LettuceConnectionFactory factory =
                new LettuceConnectionFactory(new RedisStandaloneConfiguration(HOST, port()), client.build());
        factory.start();
        return factory;
    }
}
