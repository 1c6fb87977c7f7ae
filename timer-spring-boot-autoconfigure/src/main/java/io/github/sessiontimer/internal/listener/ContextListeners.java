package io.github.sessiontimer.internal.listener;

import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.ResolvableType;

/**
 * The listeners of one context that take a timeout or a gap, found and ordered by Spring's own rules.
 *
 * <p>Timeouts do not go through the context's multicaster. That may have an executor or an error handler, and even
 * without them it swallows some {@link ClassCastException}s. Each would make a failed listener look successful.
 */
final class ContextListeners extends SimpleApplicationEventMulticaster {

    private final AbstractApplicationContext context;

    /** Taken from the beans' definitions, as the proxy of a lambda does not show its event type. */
    private final IdentityHashMap<ApplicationListener<?>, Class<?>> eventTypesOfScopedBeans = new IdentityHashMap<>();

    ContextListeners(AbstractApplicationContext context) {
        super(context.getBeanFactory());
        this.context = context;
    }

    /** Call it once for each instance of this class. */
    List<TimeoutListener> find(Class<? extends ApplicationEvent> eventType) {
        context.getApplicationListeners().forEach(this::addApplicationListener);
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        for (String name : beans.getBeanNamesForType(ApplicationListener.class, true, false)) {
            BeanDefinition definition = beans.containsBeanDefinition(name) ? beans.getMergedBeanDefinition(name) : null;
            if (definition == null || (definition.isSingleton() && !ScopedProxyUtils.isScopedTarget(name))) {
                addApplicationListenerBean(name);
            } else {
                addScopedBean(name, definition, eventType);
            }
        }
        Collection<ApplicationListener<?>> catchAlls = listenersOf(Unrelated.class);
        List<TimeoutListener> found = new ArrayList<>();
        for (ApplicationListener<?> listener : listenersOf(eventType)) {
            // A lambda's event type is erased, so it looks like a catch-all. If it takes another type, its cast fails,
            // and invokeListener ignores that failure.
            found.add(
                    catchAlls.contains(listener)
                            ? TimeoutListener.catchAll(listener, event -> invokeListener(listener, event))
                            : TimeoutListener.of(listener, this::resolvePlaceholders));
        }
        return found;
    }

    /**
     * A bean with a scoped proxy, as under {@code @RefreshScope}, is registered twice: as the proxy and as its target.
     * Only the proxy is called, as it always leads to the current target.
     */
    private void addScopedBean(String name, BeanDefinition definition, Class<?> eventType) {
        Class<?> declared = definition
                .getResolvableType()
                .as(ApplicationListener.class)
                .getGeneric()
                .resolve(ApplicationEvent.class);
        if (declared.isAssignableFrom(eventType)) {
            String called = ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name;
            ApplicationListener<?> listener = context.getBean(called, ApplicationListener.class);
            eventTypesOfScopedBeans.put(listener, declared);
            addApplicationListener(listener);
        }
    }

    @Override
    protected boolean supportsEvent(
            ApplicationListener<?> listener, ResolvableType eventType, @Nullable Class<?> sourceType) {
        Class<?> declared = eventTypesOfScopedBeans.getOrDefault(listener, ApplicationEvent.class);
        return declared.isAssignableFrom(eventType.toClass()) && super.supportsEvent(listener, eventType, sourceType);
    }

    /** Leaves a placeholder that nothing defines as it is, for {@link ListenerChecks} to report with its listener. */
    private String resolvePlaceholders(String name) {
        try {
            return Objects.requireNonNullElse(context.getBeanFactory().resolveEmbeddedValue(name), "");
        } catch (IllegalArgumentException undefined) {
            return name;
        }
    }

    private Collection<ApplicationListener<?>> listenersOf(Class<?> eventType) {
        return getApplicationListeners(new Unrelated(context), ResolvableType.forClass(eventType));
    }

    /** Describes the features of the context's own multicaster that do not apply to timeouts, for a warning. */
    List<String> bypassed() {
        List<String> features = new ArrayList<>();
        String name = AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME;
        if (context.getBean(name) instanceof SimpleApplicationEventMulticaster multicaster) {
            if (ReflectiveSpringMethod.MULTICASTER_EXECUTOR.call(multicaster) != null) {
                features.add("is asynchronous");
            }
            if (ReflectiveSpringMethod.MULTICASTER_ERROR_HANDLER.call(multicaster) != null) {
                features.add("has an ErrorHandler");
            }
        }
        return features;
    }

    /** An event that only a listener of all events takes. */
    private static final class Unrelated extends ApplicationEvent {

        private static final long serialVersionUID = 1L;

        Unrelated(Object source) {
            super(source);
        }
    }
}
