package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.internal.engine.host.Continuation;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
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
 * @param call returns null if the listener's work is done
 * @param listenerMethod null for a listener of all events. It sees the timeouts that others claim, but claims none.
 * @param timers null for every timer
 * @param stage null for every stage
 */
record TimeoutListener(
        ApplicationListener<?> listener,
        Predicate<ApplicationEvent> condition,
        Function<ApplicationEvent, @Nullable Continuation> call,
        @Nullable ListenerMethod listenerMethod,
        @Nullable Set<String> timers,
        @Nullable String stage) {

    static TimeoutListener catchAll(ApplicationListener<?> listener, Consumer<ApplicationEvent> call) {
        return new TimeoutListener(listener, event -> true, atOnce(call), null, null, null);
    }

    @SuppressWarnings("unchecked") // Spring has matched the listener to the event's type.
    static TimeoutListener of(ApplicationListener<?> listener, UnaryOperator<String> placeholders) {
        ListenerMethod listenerMethod = ListenerMethod.of(listener);
        OnSessionTimeout filter =
                AnnotatedElementUtils.findMergedAnnotation(listenerMethod.method(), OnSessionTimeout.class);
        Set<String> timers = filter == null
                ? listenerMethod.selectedTimers()
                : Set.of(placeholders.apply(filter.value()).strip());
        String stage = filter == null ? "" : placeholders.apply(filter.stage()).strip();
        Method method = listenerMethod.method();
        if (MethodCall.mayReturnPublisher(method)) {
            Publishers.prepare();
        }
        Predicate<ApplicationEvent> condition = event -> true;
        Function<ApplicationEvent, @Nullable Continuation> call =
                atOnce(((ApplicationListener<ApplicationEvent>) listener)::onApplicationEvent);
        if (listener instanceof ApplicationListenerMethodAdapter adapter
                && (MethodCall.mayCompleteLater(method) || hasCondition(method))) {
            condition = adapter::shouldHandle;
            call = new MethodCall(adapter)::call;
        }
        return new TimeoutListener(listener, condition, call, listenerMethod, timers, stage.isEmpty() ? null : stage);
    }

    private static boolean hasCondition(Method method) {
        EventListener annotation = AnnotatedElementUtils.findMergedAnnotation(method, EventListener.class);
        return annotation != null && !annotation.condition().isBlank();
    }

    private static Function<ApplicationEvent, @Nullable Continuation> atOnce(Consumer<ApplicationEvent> call) {
        return event -> {
            call.accept(event);
            return null;
        };
    }

    /** Calls it, waits on this thread until its work is done, and returns whether that counts as handling the event. */
    boolean handles(ApplicationEvent event) {
        if (!condition.test(event)) {
            return false;
        }
        try {
            for (Continuation rest = call.apply(event);
                    rest != null;
                    rest = rest.next().run()) {
                awaitOrInterrupt(rest.ready());
            }
        } catch (Exception e) {
            throw MethodCall.unchecked(e);
        }
        return listenerMethod != null;
    }

    private static void awaitOrInterrupt(CompletableFuture<?> ready) throws ExecutionException {
        try {
            ready.handle((value, failure) -> true).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    boolean mayBlock() {
        return listenerMethod != null && !MethodCall.waitsWithoutThread(listenerMethod.method());
    }

    boolean takes(String timer) {
        return timers == null || timers.contains(timer);
    }

    boolean takes(String timer, String stage) {
        return takes(timer) && (this.stage == null || this.stage.equals(stage));
    }
}
