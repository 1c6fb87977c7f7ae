package io.github.sessiontimer.internal.listener;

import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.util.ReflectionUtils;

/**
 * Protected methods of Spring's listeners and multicasters, which are called by reflection. Each needs a runtime hint
 * for native images.
 */
public enum ReflectiveSpringMethod {
    LISTENER_METHOD(ApplicationListenerMethodAdapter.class, "getTargetMethod"),
    LISTENER_BEAN(ApplicationListenerMethodAdapter.class, "getTargetBean"),
    LISTENER_ARGUMENTS(ApplicationListenerMethodAdapter.class, "resolveArguments", ApplicationEvent.class),
    LISTENER_INVOKE(ApplicationListenerMethodAdapter.class, "doInvoke", Object[].class),
    LISTENER_PUBLISH_RESULT(ApplicationListenerMethodAdapter.class, "handleResult", Object.class),
    MULTICASTER_EXECUTOR(SimpleApplicationEventMulticaster.class, "getTaskExecutor"),
    MULTICASTER_ERROR_HANDLER(SimpleApplicationEventMulticaster.class, "getErrorHandler");

    @SuppressWarnings("ImmutableEnumChecker") // It is not changed after the constructor.
    private final Method method;

    ReflectiveSpringMethod(Class<?> owner, String name, Class<?>... parameters) {
        this.method = Objects.requireNonNull(ReflectionUtils.findMethod(owner, name, parameters), name);
        ReflectionUtils.makeAccessible(method);
    }

    public Method method() {
        return method;
    }

    @Nullable
    Object call(Object target, Object... arguments) {
        return ReflectionUtils.invokeMethod(method, target, arguments);
    }
}
