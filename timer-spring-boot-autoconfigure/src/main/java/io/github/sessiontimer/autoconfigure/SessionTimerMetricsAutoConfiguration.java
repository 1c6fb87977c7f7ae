package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.observability.MeterRecorder;
import io.github.sessiontimer.internal.observability.OutboxGauges;
import io.github.sessiontimer.internal.observability.TimerGauges;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.internal.store.TimerStore;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Records the timers' metrics if there is a {@link MeterRegistry}, whether Actuator's or the application's own. */
@AutoConfiguration(
        after = SessionTimerAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.actuate.autoconfigure.metrics.CompositeMeterRegistryAutoConfiguration",
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration"
        })
@ConditionalOnClass(MeterRegistry.class)
@ConditionalOnBean(MeterRegistry.class)
@ConditionalOnSessionTimers
public final class SessionTimerMetricsAutoConfiguration {

    private final MeterRegistry registry;

    SessionTimerMetricsAutoConfiguration(ObjectProvider<MeterRegistry> registries) {
        // Without Actuator, nothing makes one of several registries the primary.
        this.registry = registries.getIfUnique(() ->
                new CompositeMeterRegistry(Clock.SYSTEM, registries.stream().toList()));
    }

    @Bean
    MeterRecorder sessionTimerMeterRecorder(Settings settings) {
        return new MeterRecorder(registry, settings.timers());
    }

    @Bean
    TimerGauges sessionTimerGauges(Settings settings, TimerStore store, EngineLifecycle lifecycle) {
        return new TimerGauges(registry, settings, store, lifecycle);
    }

    @Bean
    @ConditionalOnBean(OutboxAdmin.class)
    OutboxGauges sessionTimerOutboxGauges(OutboxAdmin outbox) {
        return new OutboxGauges(registry, outbox);
    }
}
