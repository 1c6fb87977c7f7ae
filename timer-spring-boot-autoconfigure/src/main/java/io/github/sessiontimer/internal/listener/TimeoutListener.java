package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.OnSessionTimeout;
import java.lang.reflect.Method;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.AnnotatedElementUtils;

/**
 * One of the application's listeners, and the timeouts that it takes. A listener of gaps or dead letters has no timer or stage.
 *
 * @param call returns when the listener's work is done, and false if its condition has turned the event down
 * @param listenerMethod null for a listener of all events. It sees the timeouts that others claim, but claims none.
 * @param timer null for every timer
 * @param stage null for every stage
 */
record TimeoutListener(
        ApplicationListener<?> listener,
        Predicate<ApplicationEvent> call,
        @Nullable ListenerMethod listenerMethod,
        @Nullable String timer,
        @Nullable String stage) {

    static TimeoutListener catchAll(ApplicationListener<?> listener, Consumer<ApplicationEvent> call) {
        return new TimeoutListener(listener, accepting(call), null, null, null);
    }

    @SuppressWarnings("unchecked") // Spring has matched the listener to the event's type.
    static TimeoutListener of(ApplicationListener<?> listener, UnaryOperator<String> placeholders) {
        ListenerMethod listenerMethod = ListenerMethod.of(listener);
        OnSessionTimeout filter =
                AnnotatedElementUtils.findMergedAnnotation(listenerMethod.method(), OnSessionTimeout.class);
        String timer =
                filter == null ? null : placeholders.apply(filter.value()).strip();
        String stage = filter == null ? "" : placeholders.apply(filter.stage()).strip();
        Method method = listenerMethod.method();
        if (MethodCall.mayReturnPublisher(method)) {
            Publishers.prepare();
        }
        Predicate<ApplicationEvent> call = listener instanceof ApplicationListenerMethodAdapter adapter
                        && (MethodCall.mayCompleteLater(method) || hasCondition(method))
                ? new MethodCall(adapter)
                : accepting(((ApplicationListener<ApplicationEvent>) listener)::onApplicationEvent);
        return new TimeoutListener(listener, call, listenerMethod, timer, stage.isEmpty() ? null : stage);
    }

    private static boolean hasCondition(Method method) {
        EventListener annotation = AnnotatedElementUtils.findMergedAnnotation(method, EventListener.class);
        return annotation != null && !annotation.condition().isBlank();
    }

    private static Predicate<ApplicationEvent> accepting(Consumer<ApplicationEvent> call) {
        return event -> {
            call.accept(event);
            return true;
        };
    }

    /** Calls it, and returns whether that counts as handling the event. */
    boolean handles(ApplicationEvent event) {
        return call.test(event) && listenerMethod != null;
    }

    boolean takes(String timer, String stage) {
        return (this.timer == null || this.timer.equals(timer)) && (this.stage == null || this.stage.equals(stage));
    }
}
