package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.engine.host.LogContext;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.observability.DeliveryObservation;
import io.github.sessiontimer.internal.observability.MdcLogContext;
import io.github.sessiontimer.internal.tracing.MicrometerTraces;
import io.github.sessiontimer.internal.tracing.ReactorPropagation;
import io.github.sessiontimer.internal.tracing.Traces;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.apache.commons.logging.LogFactory;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.annotation.RegisterReflection;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Gives each delivery its logging context, its observation and its start's trace. Spring itself depends on the observation API. */
@AutoConfiguration(after = SessionTimerAutoConfiguration.class)
@ConditionalOnSessionTimers
@RegisterReflection(
        classes = ObservationRegistry.ObservationConfig.class,
        memberCategories = MemberCategory.INVOKE_DECLARED_METHODS)
public final class SessionTimerObservationAutoConfiguration {

    @Bean
    @ConditionalOnClass(name = "org.slf4j.MDC")
    LogContext sessionTimerLoggingContext() {
        return new MdcLogContext();
    }

    @Bean
    Traces sessionTimerTraces(Settings settings, BeanFactory beans) {
        Traces traces =
                ClassUtils.isPresent("io.micrometer.tracing.Tracer", getClass().getClassLoader())
                        ? MicrometerTraces.of(beans)
                        : Traces.NONE;
        List<String> propagating = settings.timers().stream()
                .filter(TimerDefinition::propagate)
                .map(TimerDefinition::name)
                .toList();
        if (traces == Traces.NONE && !propagating.isEmpty()) {
            LogFactory.getLog(getClass())
                    .warn(
                            "The timers " + propagating + " have propagate: true, but this application has"
                                    + " no tracer, so nothing is propagated. Add Micrometer Tracing with its bridge to Brave or OpenTelemetry.");
        }
        return traces;
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    SmartInitializingSingleton sessionTimerReactorPropagation(
            Settings settings, Traces traces, Environment environment) {
        return () -> {
            if (traces != Traces.NONE && settings.timers().stream().anyMatch(TimerDefinition::propagate)) {
                ReactorPropagation.enable(environment);
            }
        };
    }

    @Bean
    @Order(1)
    HandlerDecorator sessionTimerObservation(ObjectProvider<ObservationRegistry> registry, Traces traces) {
        return new DeliveryObservation(registry.getIfUnique(() -> ObservationRegistry.NOOP), traces);
    }
}
