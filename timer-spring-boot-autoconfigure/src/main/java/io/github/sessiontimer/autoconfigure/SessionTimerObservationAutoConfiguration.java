package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.engine.LogContext;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import io.github.sessiontimer.internal.observability.DeliveryObservation;
import io.github.sessiontimer.internal.observability.MdcLogContext;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.annotation.RegisterReflection;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;

/** Gives each delivery its logging context and its observation. Spring itself depends on the observation API. */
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
    @Order(1)
    HandlerDecorator sessionTimerObservation(ObjectProvider<ObservationRegistry> registry) {
        return new DeliveryObservation(registry.getIfUnique(() -> ObservationRegistry.NOOP));
    }
}
