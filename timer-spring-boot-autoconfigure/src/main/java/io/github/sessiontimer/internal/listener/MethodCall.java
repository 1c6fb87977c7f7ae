package io.github.sessiontimer.internal.listener;

import static io.github.sessiontimer.internal.listener.ReflectiveSpringMethod.LISTENER_ARGUMENTS;
import static io.github.sessiontimer.internal.listener.ReflectiveSpringMethod.LISTENER_INVOKE;
import static io.github.sessiontimer.internal.listener.ReflectiveSpringMethod.LISTENER_PUBLISH_RESULT;

import io.github.sessiontimer.internal.engine.host.Continuation;
import java.lang.reflect.Method;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ApplicationListenerMethodAdapter;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;

/**
 * Calls a listener's method in Spring's place, to learn whether its condition accepts the event, and when its work is done.
 *
 * <p>Spring would subscribe to the listener's result and forget it. Here the wait for it is a {@link Continuation},
 * so the delivery holds its worker and its lease until then, and an interrupt cancels the work. Spring
 * turns a Kotlin {@code suspend} function into a {@code Mono}. What the result yields is published as an event, as Spring
 * does with whatever a listener returns.
 */
record MethodCall(ApplicationListenerMethodAdapter adapter) {

    /** A {@code suspend} function is compiled to a method that returns {@code Object}. */
    static boolean mayCompleteLater(Method method) {
        Class<?> result = method.getReturnType();
        return result == Object.class
                || Future.class.isAssignableFrom(result)
                || CompletionStage.class.isAssignableFrom(result)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null;
    }

    static boolean mayReturnPublisher(Method method) {
        Class<?> result = method.getReturnType();
        return mayCompleteLater(method)
                && !Future.class.isAssignableFrom(result)
                && !CompletionStage.class.isAssignableFrom(result)
                && ClassUtils.isPresent("reactor.core.publisher.Flux", MethodCall.class.getClassLoader());
    }

    /** A {@code Future} that is no {@code CompletionStage} cannot tell when it is done, so a thread waits for it. */
    static boolean waitsWithoutThread(Method method) {
        Class<?> result = method.getReturnType();
        return CompletionStage.class.isAssignableFrom(result)
                || KotlinDetector.isSuspendingFunction(method)
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null;
    }

    @Nullable
    Continuation call(ApplicationEvent event) {
        Object arguments = Objects.requireNonNull(LISTENER_ARGUMENTS.call(adapter, event));
        Object result = LISTENER_INVOKE.call(adapter, arguments);
        if (result instanceof CompletionStage<?> stage) {
            CompletableFuture<?> future = stage.toCompletableFuture();
            return new Continuation(future, () -> {
                publish(await(future));
                return null;
            });
        } else if (result instanceof Future<?> future) {
            publish(await(future));
        } else if (result != null) {
            ReactiveAdapter reactive =
                    ReactiveAdapterRegistry.getSharedInstance().getAdapter(result.getClass());
            if (reactive != null) {
                return Publishers.drain(reactive, result, this::publish);
            }
            publish(result);
        }
        return null;
    }

    private static @Nullable Object await(Future<?> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw unchecked(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            future.cancel(true);
            Thread.currentThread().interrupt();
            throw unchecked(e);
        }
    }

    private void publish(@Nullable Object value) {
        if (value != null) {
            LISTENER_PUBLISH_RESULT.call(adapter, value);
        }
    }

    /** Wraps a checked exception as Spring wraps that of a plain listener. */
    static RuntimeException unchecked(Throwable failure) {
        return failure instanceof RuntimeException runtime ? runtime : new UndeclaredThrowableException(failure);
    }
}
