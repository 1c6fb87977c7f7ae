package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.SettingsReader;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Reads {@code session-timer.outbox.enabled} as the settings do, in any of its spellings. */
final class OnOutboxCondition implements Condition {

    @Override
    public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
        return context.getEnvironment() instanceof ConfigurableEnvironment environment
                && SettingsReader.isOutboxEnabled(environment);
    }
}
