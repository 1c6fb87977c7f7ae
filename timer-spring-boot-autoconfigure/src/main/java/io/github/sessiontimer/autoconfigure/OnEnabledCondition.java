package io.github.sessiontimer.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Matches unless {@code enabled} says no. A slip such as "ture" must be reported, not switch the timers off. */
final class OnEnabledCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        String enabled = Binder.get(context.getEnvironment())
                .bind("session-timer.enabled", String.class)
                .orElseGet(() -> "true");
        return new ConditionOutcome(
                !enabled.strip().matches("(?i)false|off|no|0"), "session-timer.enabled is " + enabled);
    }
}
