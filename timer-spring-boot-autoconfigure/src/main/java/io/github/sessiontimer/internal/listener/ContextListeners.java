package io.github.sessiontimer.internal.listener;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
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

    ContextListeners(AbstractApplicationContext context) {
        super(context.getBeanFactory());
        this.context = context;
    }

    List<TimeoutListener> find(Class<? extends ApplicationEvent> eventType) {
        context.getApplicationListeners().forEach(this::addApplicationListener);
        for (String name : context.getBeanNamesForType(ApplicationListener.class, true, false)) {
            addApplicationListenerBean(name);
        }
        Collection<ApplicationListener<?>> catchAlls = listenersOf(Unrelated.class);
        List<TimeoutListener> found = new ArrayList<>();
        for (ApplicationListener<?> listener : listenersOf(eventType)) {
            // A lambda of any event type looks like a catch-all, and invokeListener forgives its failed cast.
            found.add(
                    catchAlls.contains(listener)
                            ? TimeoutListener.onlooker(listener, event -> invokeListener(listener, event))
                            : TimeoutListener.of(listener));
        }
        return found;
    }

    private Collection<ApplicationListener<?>> listenersOf(Class<?> eventType) {
        return getApplicationListeners(new Unrelated(context), ResolvableType.forClass(eventType));
    }

    /** Returns what the context's own multicaster does that timeouts go without. */
    List<String> bypassed() {
        List<String> features = new ArrayList<>();
        String name = AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME;
        if (context.getBean(name) instanceof SimpleApplicationEventMulticaster multicaster) {
            if (ProtectedGetters.MULTICASTER_EXECUTOR.of(multicaster) != null) {
                features.add("is asynchronous");
            }
            if (ProtectedGetters.MULTICASTER_ERROR_HANDLER.of(multicaster) != null) {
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
