package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.TimerSelector;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.target.SimpleBeanTargetSource;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.Scope;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The method that a listener was written as, and the bean, perhaps a proxy, on which it is called. */
final class ListenerMethod {

    private static final Method ON_APPLICATION_EVENT =
            ClassUtils.getMethod(ApplicationListener.class, "onApplicationEvent", ApplicationEvent.class);
    private static final String WEB_SCOPES = "org.springframework.web.context.request";

    private final Object bean;
    private final Class<?> type;

    /** For an {@code ApplicationListener}, usually the bridge method that the compiler has added. */
    private final Method called;

    private ListenerMethod(Object bean, Method method) {
        this.bean = bean;
        this.type = ClassUtils.getUserClass(AopProxyUtils.ultimateTargetClass(bean));
        this.called = ClassUtils.getMostSpecificMethod(method, type);
    }

    static ListenerMethod of(ApplicationListener<?> listener) {
        if (listener instanceof ApplicationListenerMethodAdapter) {
            return new ListenerMethod(
                    Objects.requireNonNull(ReflectiveSpringMethod.LISTENER_BEAN.call(listener)),
                    (Method) Objects.requireNonNull(ReflectiveSpringMethod.LISTENER_METHOD.call(listener)));
        }
        return new ListenerMethod(listener, ON_APPLICATION_EVENT);
    }

    /** Returns the application's own class, not that of a proxy. */
    Class<?> type() {
        return type;
    }

    /** Returns the timers that the bean has chosen, or null if it is no {@link TimerSelector}. */
    @Nullable
    Set<String> selectedTimers() {
        return bean instanceof TimerSelector selector ? Set.copyOf(selector.timers()) : null;
    }

    Method method() {
        return BridgeMethodResolver.findBridgedMethod(called);
    }

    /**
     * Returns whether the bean's proxy is a subclass that cannot override the method. The call then never reaches the
     * real bean. It runs on the proxy, which was made without a constructor and has none of its fields set.
     */
    boolean runsOnTheProxy() {
        int modifiers = called.getModifiers();
        if (!AopUtils.isCglibProxy(bean) || Modifier.isStatic(modifiers)) {
            return false;
        }
        boolean visible = Modifier.isPublic(modifiers)
                || Modifier.isProtected(modifiers)
                || called.getDeclaringClass().getPackageName().equals(type.getPackageName());
        return Modifier.isFinal(modifiers) || !visible;
    }

    /** Returns whether the class that declares the method has instance fields, its own or inherited. */
    boolean canReadFields() {
        List<Field> fields = new ArrayList<>();
        ReflectionUtils.doWithFields(called.getDeclaringClass(), fields::add);
        return fields.stream().anyMatch(field -> !Modifier.isStatic(field.getModifiers()));
    }

    /** Returns the name of the bean's scope if the bean exists only during a web request, and otherwise null. */
    @Nullable
    String webScope() {
        if (bean instanceof Advised proxy
                && proxy.getTargetSource() instanceof SimpleBeanTargetSource target
                && target.getBeanFactory() instanceof ConfigurableBeanFactory beans) {
            String name =
                    beans.getMergedBeanDefinition(target.getTargetBeanName()).getScope();
            Scope scope = name == null ? null : beans.getRegisteredScope(name);
            return scope != null && scope.getClass().getPackageName().equals(WEB_SCOPES) ? name : null;
        }
        return null;
    }

    @Override
    public String toString() {
        return type.getName() + "." + called.getName();
    }
}
