package io.github.sessiontimer.benchmarks.systems;

import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The Redis on loopback that the harness has started for this process. */
public final class Address {

    /** The system property that holds its port. */
    public static final String PORT_PROPERTY = "bench.redis.port";

    static final String HOST = "127.0.0.1";

    private Address() {}

    static int port() {
        Integer port = Integer.getInteger(PORT_PROPERTY);
        if (port == null) {
            throw new IllegalStateException(PORT_PROPERTY + " is not set. Run this program through scripts/bench.");
        }
        return port;
    }

    static String uri() {
        return "redis://" + HOST + ":" + port();
    }

    /** Returns what Spring Boot sets up by default: Lettuce, with one shared connection. */
    static LettuceConnectionFactory connectionFactory() {
        LettuceConnectionFactory factory = new LettuceConnectionFactory(HOST, port());
        factory.start();
        return factory;
    }
}
