package io.github.sessiontimer.internal.listener;

import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.util.ReflectionUtils;

/**
 * Protected getters of Spring's listeners and multicasters, which are called by reflection. Each needs a runtime hint
 * for native images.
 */
public enum ReflectiveSpringGetter {
    LISTENER_METHOD(ApplicationListenerMethodAdapter.class, "getTargetMethod"),
    LISTENER_BEAN(ApplicationListenerMethodAdapter.class, "getTargetBean"),
    MULTICASTER_EXECUTOR(SimpleApplicationEventMulticaster.class, "getTaskExecutor"),
    MULTICASTER_ERROR_HANDLER(SimpleApplicationEventMulticaster.class, "getErrorHandler");

    private final Class<?> owner;
    private final String getter;

    ReflectiveSpringGetter(Class<?> owner, String getter) {
        this.owner = owner;
        this.getter = getter;
    }

    public Method method() {
        return Objects.requireNonNull(ReflectionUtils.findMethod(owner, getter), getter);
    }

    @Nullable
    Object of(Object target) {
        Method method = method();
        ReflectionUtils.makeAccessible(method);
        return ReflectionUtils.invokeMethod(method, target);
    }
}
