package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.adoption.AdoptingStore;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.keyexpiry.KeyExpiries;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.Ordered;

/**
 * Runs {@code adopt-from} and {@code key-expiry} while the application does. Where no timer has either, it leaves the
 * store and the handler as they are.
 */
class Migrations implements SmartLifecycle, HandlerDecorator, Ordered {

    private final ApplicationContext context;

    private @Nullable AdoptingStore adopting;
    private @Nullable Supplier<KeyExpiries> listen;
    private @Nullable KeyExpiries listening;
    private volatile boolean running;

    Migrations(ApplicationContext context) {
        this.context = context;
    }

    /** Returns the store that the application is to use. */
    synchronized TimerStore attachTo(RedisTimerStore store, Settings settings) {
        if (!settings.keyExpiries().isEmpty()) {
            listen = () -> KeyExpiries.start(store, settings, context.getBean(EngineLifecycle.class));
        }
        if (settings.adoptions().isEmpty()) {
            return store;
        }
        adopting = new AdoptingStore(store, settings);
        return adopting;
    }

    @Override
    public synchronized TimeoutHandler decorate(TimeoutHandler handler) {
        return adopting == null ? handler : adopting.unlessStopped(handler);
    }

    /** Wraps all other decorators, so that a delivery which an old instance has stopped is not traced either. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public synchronized void start() {
        if (running) {
            return;
        }
        if (adopting != null) {
            adopting.verify();
        }
        if (listen != null) {
            listening = listen.get();
        }
        // Sweeping begins last. Old instances cannot fire an adopted timer, so a start-up that fails must adopt none.
        if (adopting != null) {
            adopting.startScanning(context.getBean(EngineLifecycle.class)::claims);
        }
        running = true;
    }

    @Override
    public synchronized void stop() {
        running = false;
        if (adopting != null) {
            adopting.stopScanning();
        }
        if (listening != null) {
            listening.stop();
            listening = null;
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
