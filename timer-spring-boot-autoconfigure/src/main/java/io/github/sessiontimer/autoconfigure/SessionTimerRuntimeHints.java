package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.internal.config.BusinessHoursProperties;
import io.github.sessiontimer.internal.config.NamedTimerProperties;
import io.github.sessiontimer.internal.config.SessionTimerProperties;
import io.github.sessiontimer.internal.listener.ReflectiveSpringMethod;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** What a native image has to keep: the scripts, the page, the properties, and the members that are read by reflection. */
final class SessionTimerRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("io/github/sessiontimer/internal/store/redis/lua/*/*.lua");
        hints.resources().registerPattern("io/github/sessiontimer/internal/move/lua/*/*.lua");
        hints.resources().registerPattern("io/github/sessiontimer/internal/adoption/lua/*/*.lua");
        hints.resources().registerPattern("io/github/sessiontimer/internal/keyexpiry/lua/*/*.lua");
        hints.resources().registerPattern("io/github/sessiontimer/internal/page/ui*");
        hints.resources().registerPattern("io/github/sessiontimer/outbox/schema-*.sql");
        BindableRuntimeHintsRegistrar.forTypes(
                        SessionTimerProperties.class, NamedTimerProperties.class, BusinessHoursProperties.class)
                .registerHints(hints);
        for (ReflectiveSpringMethod reflective : ReflectiveSpringMethod.values()) {
            hints.reflection().registerMethod(reflective.method(), ExecutableMode.INVOKE);
        }
        if (ClassUtils.isPresent("org.springframework.data.redis.connection.RedisConnectionFactory", loader)
                && ClassUtils.isPresent("io.lettuce.core.RedisClient", loader)) {
            hints.reflection().registerField(LettuceEndpoints.configurationField());
            MaintenanceNotices.registerHints(hints.reflection());
        }
    }
}
