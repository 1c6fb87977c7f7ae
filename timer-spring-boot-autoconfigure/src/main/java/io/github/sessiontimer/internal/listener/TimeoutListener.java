package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.OnSessionTimeout;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;

/**
 * One of the application's listeners, and the timeouts that it takes. A listener of gaps has no timer or stage.
 *
 * @param declaration null for an onlooker: a listener of all events, which sees timeouts but is no reason to claim any
 * @param timer null for every timer
 * @param stage null for every stage
 */
record TimeoutListener(
        ApplicationListener<?> listener,
        Consumer<ApplicationEvent> call,
        @Nullable Declaration declaration,
        @Nullable String timer,
        @Nullable String stage) {

    static TimeoutListener onlooker(ApplicationListener<?> listener, Consumer<ApplicationEvent> call) {
        return new TimeoutListener(listener, call, null, null, null);
    }

    @SuppressWarnings("unchecked") // Spring has matched the listener to the event's type.
    static TimeoutListener of(ApplicationListener<?> listener) {
        Declaration declaration = Declaration.of(listener);
        OnSessionTimeout filter =
                AnnotatedElementUtils.findMergedAnnotation(declaration.method(), OnSessionTimeout.class);
        return new TimeoutListener(
                listener,
                ((ApplicationListener<ApplicationEvent>) listener)::onApplicationEvent,
                declaration,
                filter == null ? null : filter.value(),
                filter == null || filter.stage().isEmpty() ? null : filter.stage());
    }

    boolean takes(String timer, String stage) {
        return (this.timer == null || this.timer.equals(timer)) && (this.stage == null || this.stage.equals(stage));
    }

    /** The class and the method that a listener was written as. */
    record Declaration(Class<?> type, Method method) {

        static Declaration of(ApplicationListener<?> listener) {
            if (listener instanceof ApplicationListenerMethodAdapter) {
                return new Declaration(
                        classOf(Objects.requireNonNull(ProtectedGetters.LISTENER_BEAN.of(listener))),
                        (Method) Objects.requireNonNull(ProtectedGetters.LISTENER_METHOD.of(listener)));
            }
            Class<?> type = classOf(listener);
            Method method =
                    ClassUtils.getMethod(ApplicationListener.class, "onApplicationEvent", ApplicationEvent.class);
            return new Declaration(type, AopUtils.getMostSpecificMethod(method, type));
        }

        private static Class<?> classOf(Object bean) {
            return ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
        }

        @Override
        public String toString() {
            return type.getName() + "." + method.getName();
        }
    }
}
