package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.store.redis.connection.Connector;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.SpringProperties;

/**
 * Closes the store's connections when the context stops, as a checkpoint of the JVM allows no open socket. It stops
 * last and starts first, so the web server and every other lifecycle bean find them open.
 */
class ConnectionLifecycle implements SmartLifecycle, SmartInitializingSingleton {

    private final ConfigurableApplicationContext context;

    private volatile @Nullable Connector connector;
    private volatile boolean running;

    ConnectionLifecycle(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** Is not called if the timers are kept in memory. */
    void attachTo(Connector storeConnector) {
        connector = storeConnector;
    }

    /** A checkpoint on refresh comes before any lifecycle bean has started, so Spring stops none for it. */
    @Override
    public void afterSingletonsInstantiated() {
        String checkpoint = SpringProperties.getProperty(DefaultLifecycleProcessor.CHECKPOINT_PROPERTY_NAME);
        if (DefaultLifecycleProcessor.ON_REFRESH_VALUE.equalsIgnoreCase(checkpoint)) {
            stop();
        }
    }

    @Override
    public void start() {
        running = true;
        Connector attached = connector;
        if (attached != null) {
            attached.start();
        }
    }

    /** A context that closes keeps the connections for its beans' destroy methods, and then closes the store. */
    @Override
    public void stop() {
        running = false;
        Connector attached = connector;
        if (attached != null && !context.isClosed()) {
            attached.stop();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return Integer.MIN_VALUE;
    }
}
