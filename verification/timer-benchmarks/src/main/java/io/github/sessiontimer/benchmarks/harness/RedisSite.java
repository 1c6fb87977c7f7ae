package io.github.sessiontimer.benchmarks.harness;

import io.github.sessiontimer.benchmarks.systems.RedisAddress;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Redis that was started for one system, and the route by which that system reaches it. */
final class RedisSite implements AutoCloseable {

    static final Duration SLOW_ROUND_TRIP = Duration.ofMillis(30);

    private final RedisTopology redis;
    private final @Nullable DelayProxy proxy;
    private final @Nullable Path certificate;

    private RedisSite(RedisTopology redis, @Nullable DelayProxy proxy, @Nullable Path certificate) {
        this.redis = redis;
        this.proxy = proxy;
        this.certificate = certificate;
    }

    static RedisSite cluster() {
        return new RedisSite(RedisCluster.start(0), null, null);
    }

    static RedisSite start(Route route, RunSettings settings) {
        return switch (route) {
            case LOOPBACK -> new RedisSite(RedisServer.start(), null, null);
            case NETWORK -> behindProxy(settings.delay());
            case SLOW_NETWORK -> behindProxy(SLOW_ROUND_TRIP.dividedBy(2));
            case NETWORK_WITH_TLS -> startWithTls(settings);
        };
    }

    private static RedisSite behindProxy(Duration delay) {
        RedisServer server = RedisServer.start();
        return new RedisSite(server, new DelayProxy(server.port(), delay), null);
    }

    /** The harness keeps to the plain port. scripts/bench makes the certificate. */
    private static RedisSite startWithTls(RunSettings settings) {
        Path certificate = settings.module().resolve("target/tls/certificate.pem");
        int port = Ports.free();
        RedisServer server = RedisServer.start(
                "tls-port " + port,
                "tls-cert-file \"" + certificate + "\"",
                "tls-key-file \"" + certificate.resolveSibling("key.pem") + "\"",
                "tls-auth-clients no");
        return new RedisSite(server, new DelayProxy(port, settings.delay()), certificate);
    }

    /** The port that the system connects to. */
    int port() {
        return proxy == null ? redis.servers().get(0).port() : proxy.port();
    }

    /** The system properties that lead a JVM here. */
    Map<String, String> properties() {
        Map<String, String> properties = new HashMap<>(redis.isCluster() ? redis.properties() : Map.of());
        properties.put(RedisAddress.PORT_PROPERTY, Integer.toString(port()));
        if (certificate != null) {
            properties.put(RedisAddress.CERTIFICATE_PROPERTY, certificate.toString());
        }
        return properties;
    }

    List<RedisProbe> primaries() {
        return redis.servers().stream().map(RedisProbe::new).toList();
    }

    @Override
    public void close() {
        try (redis) {
            if (proxy != null) {
                proxy.close();
            }
        }
    }
}
