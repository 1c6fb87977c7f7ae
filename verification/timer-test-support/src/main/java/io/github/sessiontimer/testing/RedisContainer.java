package io.github.sessiontimer.testing;

import io.lettuce.core.RedisURI;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** Redis in Docker. A class of its own, so that Testcontainers is loaded only where there is no local server. */
final class RedisContainer {

    private static final int PORT = 6379;

    private final GenericContainer<?> container = new GenericContainer<>("redis:7.4-alpine");

    RedisContainer() {
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            throw new IllegalStateException("These tests need Redis, and found neither redis-server on the PATH nor"
                    + " Docker. Install one of them, set REDIS_SERVER to the server's path, or run scripts/test.");
        }
        container.addExposedPort(PORT);
        container.start();
    }

    RedisURI uri() {
        return RedisURI.create(container.getHost(), container.getMappedPort(PORT));
    }

    void stop() {
        container.stop();
    }
}
