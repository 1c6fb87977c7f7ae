package io.github.sessiontimer.contract;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.lifecycle.EngineClock;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** One instance of a service: the real auto-configuration, with its poller turned by the test. */
final class Instance implements EngineClock {

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final VirtualClock clock;
    private volatile Engine engine;

    Instance(Backend backend, VirtualClock clock, Object listener, Stream<String> properties) {
        this.clock = clock;
        // A resolver is timed by the real clock, and gets as long as Redis does.
        TestPropertyValues.of("session-timer.command-timeout=30s").applyTo(context);
        TestPropertyValues.of(properties.map(property -> "session-timer." + property))
                .applyTo(context);
        context.getBeanFactory().registerSingleton("engineClock", this);
        context.getBeanFactory().registerSingleton("listener", listener);
        context.registerBean(TimerStore.class, () -> {
            Settings settings = context.getBean(Settings.class);
            return backend.open(settings.namespace(), settings.shards().orElse(1), settings.timers());
        });
        context.register(SessionTimerAutoConfiguration.class);
        context.refresh();
    }

    SessionTimerService timers() {
        return context.getBean(SessionTimerService.class);
    }

    SessionTimerAdmin admin() {
        return context.getBean(SessionTimerAdmin.class);
    }

    TimerStore store() {
        return context.getBean(TimerStore.class);
    }

    TimerDefinition definition(String timer) {
        return context.getBean(Settings.class).timer(timer);
    }

    /** Handles all that is due, and returns the time until more is. */
    Optional<Duration> runUntilIdle() {
        return engine.runUntilIdle();
    }

    void close() {
        context.close();
    }

    @Override
    public Instant instant() {
        return clock.instant();
    }

    @Override
    public long nanoTime() {
        return clock.elapsed().toNanos();
    }

    @Override
    public void drive(Engine newEngine) {
        engine = newEngine;
    }
}
