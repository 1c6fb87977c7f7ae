package io.github.sessiontimer.testing;

import io.lettuce.core.RedisURI;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives a test class a real Redis: a local process or, where there is no binary, a container. With neither, the tests
 * fail. A test that kills or configures its server uses {@link RedisServer} instead.
 *
 * <pre>
 * &#64;RegisterExtension
 * static final RedisExtension redis = new RedisExtension();
 * </pre>
 *
 * <p>The server starts at first use, so it can be asked for from static code such as a {@code DynamicPropertySource}.
 */
public final class RedisExtension implements BeforeAllCallback, AfterAllCallback {

    private static final RedisExtension SHARED = new RedisExtension();

    private @Nullable Running running;
    private int classesUsingIt;

    /**
     * One server that lives as long as the JVM, for Spring contexts that are cached beyond their class and for tests
     * outside Jupiter. Keep to a namespace of your own, and flush nothing.
     */
    public static RedisExtension shared() {
        return SHARED;
    }

    public String host() {
        return running().host();
    }

    public int port() {
        return running().port();
    }

    public RedisURI uri() {
        return RedisURI.create(host(), port());
    }

    /** The {@code spring.data.redis.*} properties that lead here. */
    public Map<String, String> properties() {
        return Map.of("spring.data.redis.host", host(), "spring.data.redis.port", Integer.toString(port()));
    }

    /** The same as {@code key=value}, for a context runner. */
    public String[] propertyValues() {
        return properties().entrySet().stream()
                .map(property -> property.getKey() + "=" + property.getValue())
                .toArray(String[]::new);
    }

    /** A shared connection for looking and meddling. */
    public RedisCommands<String, String> admin() {
        return running().admin().commands();
    }

    @Override
    public synchronized void beforeAll(ExtensionContext context) {
        classesUsingIt++; // Nested classes come here too.
        running();
    }

    @Override
    public synchronized void afterAll(ExtensionContext context) {
        if (--classesUsingIt == 0 && running != null && this != SHARED) {
            running.admin().close();
            running.stop().run();
            running = null;
        }
    }

    private synchronized Running running() {
        if (running == null) {
            running = start();
        }
        return running;
    }

    private static Running start() {
        if (RedisBinary.find().isPresent()) {
            RedisServer server = RedisServer.start();
            return new Running(server.uri(), server::close);
        }
        RedisContainer container = new RedisContainer();
        return new Running(container.uri(), container::stop);
    }

    private record Running(String host, int port, AdminConnection admin, Runnable stop) {

        Running(RedisURI uri, Runnable stop) {
            this(uri.getHost(), uri.getPort(), new AdminConnection(uri), stop);
        }
    }
}
