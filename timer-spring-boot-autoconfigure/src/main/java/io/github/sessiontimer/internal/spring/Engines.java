package io.github.sessiontimer.internal.spring;

import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.engine.EngineObserver;
import io.github.sessiontimer.internal.engine.EngineSettings;
import io.github.sessiontimer.internal.engine.TimeoutHandler;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;
import org.springframework.context.ApplicationContext;

/** Builds engines that deliver to listeners. Looks its optional beans up late, so that they may depend on delivery. */
public final class Engines {

    private final ApplicationContext context;
    private final Settings settings;
    private final TimerStore store;
    private final Payloads payloads;
    private final Threads threads;
    private final Timekeeper timekeeper;

    public Engines(
            ApplicationContext context,
            Settings settings,
            TimerStore store,
            Payloads payloads,
            Threads threads,
            Timekeeper timekeeper) {
        this.context = context;
        this.settings = settings;
        this.store = store;
        this.payloads = payloads;
        this.threads = threads;
        this.timekeeper = timekeeper;
    }

    Engine start(Listeners listeners) {
        Engine engine = new Engine(
                store,
                new EngineSettings(
                        settings.workers(),
                        settings.batchSize(),
                        settings.pollInterval(),
                        settings.lease(),
                        threads.workers(),
                        timekeeper::nanoTime),
                listeners.subscriptions(),
                handler(listeners),
                context.getBeanProvider(EngineObserver.class).getIfAvailable(() -> EngineObserver.NONE));
        timekeeper.drive(engine);
        return engine;
    }

    private TimeoutHandler handler(Listeners listeners) {
        TimeoutHandler handler =
                timeout -> listeners.publish(new DeliveredEvent(context, settings.namespace(), timeout, payloads));
        List<HandlerDecorator> decorators =
                context.getBeanProvider(HandlerDecorator.class).orderedStream().toList();
        for (int i = decorators.size() - 1; i >= 0; i--) {
            handler = decorators.get(i).decorate(handler);
        }
        return handler;
    }
}
