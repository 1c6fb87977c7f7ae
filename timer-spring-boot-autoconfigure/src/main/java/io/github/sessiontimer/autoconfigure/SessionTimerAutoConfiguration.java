package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SettingsReader;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.definition.Randomness;
import io.github.sessiontimer.internal.hours.CalendarLog;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.lifecycle.EngineClock;
import io.github.sessiontimer.internal.lifecycle.EngineFactory;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.lifecycle.LossReporter;
import io.github.sessiontimer.internal.lifecycle.ThreadFactories;
import io.github.sessiontimer.internal.service.CallObserver;
import io.github.sessiontimer.internal.service.StoreAdmin;
import io.github.sessiontimer.internal.service.StoreCalls;
import io.github.sessiontimer.internal.service.StoreTimerService;
import io.github.sessiontimer.internal.service.TraceCapture;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.memory.MemoryTimerStore;
import io.github.sessiontimer.internal.transaction.Commits;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.support.AbstractApplicationContext;

/** Sets up the timers, unless {@code session-timer.enabled} is false or the application has its own service. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration"
        })
@Conditional(OnEnabledCondition.class)
@ConditionalOnMissingBean(SessionTimerService.class)
@Import({RedisStoreConfiguration.class, OutboxConfiguration.class})
@ImportRuntimeHints(SessionTimerRuntimeHints.class)
public final class SessionTimerAutoConfiguration {

    private final AbstractApplicationContext context;
    private final EngineClock clock;
    private final Payloads payloads;
    private final ThreadFactories threads;

    SessionTimerAutoConfiguration(ApplicationContext context, ObjectProvider<EngineClock> clock) {
        boolean virtual = context.getEnvironment().getProperty("spring.threads.virtual.enabled", Boolean.class, false)
                && Runtime.version().feature() >= 21;
        this.context = (AbstractApplicationContext) context;
        this.clock = clock.getIfAvailable(() -> EngineClock.SYSTEM);
        this.payloads = new Payloads(context, context.getClassLoader());
        this.threads = new ThreadFactories(virtual, context.getClassLoader());
    }

    @Bean
    Settings sessionTimerSettings() {
        return SettingsReader.read(context.getEnvironment(), CalendarBeans.hasResolver(context));
    }

    @Bean
    Calendars sessionTimerCalendars(Settings settings) {
        CalendarLog.write(settings.businessHours(), clock.instant());
        return CalendarBeans.calendars(settings, context, threads.resolvers());
    }

    @Bean
    @ConditionalOnMissingBean
    TimerStore sessionTimerStore(Settings settings, ObjectProvider<RedisStoreSource> redis) {
        if (settings.inMemory()) {
            return new MemoryTimerStore(settings.namespace(), clock);
        }
        RedisStoreSource source = redis.getIfAvailable();
        if (source == null) {
            throw new SetupException(
                    "Timers are kept in Redis, but Spring Data Redis is not on the class path.",
                    "Add spring-boot-starter-data-redis, or set session-timer.store to memory for local work.");
        }
        return source.open(settings);
    }

    @Bean
    StoreCalls sessionTimerCalls(
            Settings settings, TimerStore store, Calendars calendars, ObjectProvider<CallObserver> observer) {
        return new StoreCalls(
                store, observer.getIfAvailable(() -> CallObserver.NONE), threads, calendars, settings.commandTimeout());
    }

    @Bean
    SessionTimerService sessionTimerService(
            Settings settings, StoreCalls calls, ObjectProvider<TraceCapture> traces, ObjectProvider<Outbox> outbox) {
        return new StoreTimerService(
                settings,
                calls,
                OutboxConfiguration.outboxOrOff(settings, outbox, context.getClassLoader()),
                new Commits(context),
                payloads,
                clock,
                Randomness.SHARED,
                traces.getIfAvailable(() -> timer -> null));
    }

    @Bean
    @ConditionalOnMissingBean
    SessionTimerAdmin sessionTimerAdmin(Settings settings, StoreCalls calls, ObjectProvider<Outbox> outbox) {
        return new StoreAdmin(
                settings, calls, OutboxConfiguration.outboxOrOff(settings, outbox, context.getClassLoader()));
    }

    @Bean
    EngineLifecycle sessionTimerDelivery(
            Settings settings, TimerStore store, ObjectProvider<StoreCalls> calls, ObjectProvider<Outbox> outbox) {
        TimerStore guarded = OutboxConfiguration.outboxOrOff(settings, outbox, context.getClassLoader())
                .guard(store);
        // Looked up late, as the observer of calls may depend on this bean.
        Supplier<Executor> callbacks = () -> calls.getObject().callbacks();
        return new EngineLifecycle(
                context, settings, new EngineFactory(context, settings, guarded, payloads, threads, callbacks, clock));
    }

    @Bean
    LossReporter sessionTimerLossReporter(Settings settings, TimerStore store, EngineLifecycle lifecycle) {
        return new LossReporter(settings.namespace(), store, lifecycle, threads);
    }
}
