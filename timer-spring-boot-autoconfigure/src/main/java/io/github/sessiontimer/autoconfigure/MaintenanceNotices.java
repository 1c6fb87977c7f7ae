package io.github.sessiontimer.autoconfigure;

import io.lettuce.core.ClientOptions;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Lettuce 7 asks for these notices with a CLIENT command, on which twemproxy hangs up. They serve connections that
 * reconnect, which the store's do not. Lettuce 6 has no such option.
 */
final class MaintenanceNotices {

    private static final @Nullable Method SETTER =
            ReflectionUtils.findMethod(ClientOptions.Builder.class, "maintNotificationsConfig", (Class<?>[]) null);

    private MaintenanceNotices() {}

    static ClientOptions turnOff(ClientOptions host) {
        if (SETTER == null) {
            return host;
        }
        ClientOptions.Builder options = host.mutate();
        ReflectionUtils.invokeMethod(SETTER, options, ReflectionUtils.invokeMethod(disabledValueOf(SETTER), null));
        return options.build();
    }

    static void registerHints(ReflectionHints hints) {
        if (SETTER != null) {
            hints.registerMethod(SETTER, ExecutableMode.INVOKE)
                    .registerMethod(disabledValueOf(SETTER), ExecutableMode.INVOKE);
        }
    }

    private static Method disabledValueOf(Method setter) {
        return ClassUtils.getMethod(setter.getParameterTypes()[0], "disabled");
    }
}
