package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.Randomness;
import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.EngineSettings;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.listener.DeliveredEvent;
import io.github.sessiontimer.internal.listener.TimeoutListeners;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.context.ApplicationContext;

/**
 * Builds engines that deliver to listeners. It looks up the observer and the decorators only when an engine starts, so
 * those beans may depend on {@link EngineLifecycle} without a cycle.
 */
public final class EngineFactory {

    private final ApplicationContext context;
    private final Settings settings;
    private final TimerStore store;
    private final Payloads payloads;
    private final ThreadFactories threads;
    private final Supplier<Executor> callbacks;
    private final EngineClock clock;

    public EngineFactory(
            ApplicationContext context,
            Settings settings,
            TimerStore store,
            Payloads payloads,
            ThreadFactories threads,
            Supplier<Executor> callbacks,
            EngineClock clock) {
        this.context = context;
        this.settings = settings;
        this.store = store;
        this.payloads = payloads;
        this.threads = threads;
        this.callbacks = callbacks;
        this.clock = clock;
    }

    Engine start(TimeoutListeners listeners) {
        DeliveryWitness witness =
                context.getBeanProvider(DeliveryWitness.class).getIfAvailable(() -> DeliveryWitness.NONE);
        Engine engine = new Engine(
                store,
                new EngineSettings(
                        settings.workers(),
                        settings.batchSize(),
                        settings.pollInterval(),
                        settings.lease(),
                        threads.workers(),
                        context.getBeanProvider(LogContext.class).getIfAvailable(() -> LogContext.NONE),
                        clock::nanoTime,
                        Randomness.SHARED,
                        context.getBean(Calendars.class),
                        witness::failed),
                listeners.watchedTimers(),
                handler(listeners, witness),
                listeners.deadLetterListeners(context),
                context.getBeanProvider(EngineObserver.class).getIfAvailable(() -> EngineObserver.NONE));
        clock.drive(engine);
        return engine;
    }

    private TimeoutHandler handler(TimeoutListeners listeners, DeliveryWitness witness) {
        Executor executor = callbacks.get();
        TimeoutHandler handler = timeout -> {
            DeliveredEvent event = new DeliveredEvent(context, settings.namespace(), timeout, payloads, executor);
            witness.delivering(event);
            return listeners.publish(event);
        };
        List<HandlerDecorator> decorators =
                context.getBeanProvider(HandlerDecorator.class).orderedStream().toList();
        for (int i = decorators.size() - 1; i >= 0; i--) {
            handler = decorators.get(i).decorate(handler);
        }
        return handler;
    }
}
