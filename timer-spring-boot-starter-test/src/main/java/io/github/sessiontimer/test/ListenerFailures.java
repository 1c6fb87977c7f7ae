package io.github.sessiontimer.test;

import io.github.sessiontimer.internal.engine.host.Continuation.Step;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.lifecycle.HandlerDecorator;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Notes what listeners throw, and lets it go on to the engine. */
final class ListenerFailures implements HandlerDecorator {

    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    @Override
    public TimeoutHandler decorate(TimeoutHandler handler) {
        return timeout -> {
            Step first = () -> handler.handle(timeout);
            return first.wrapped(this::noting).run();
        };
    }

    private Step noting(Step step) {
        return () -> {
            try {
                return step.run();
            } catch (Exception | Error failure) {
                failures.add(unwrapped(failure));
                throw failure;
            }
        };
    }

    /** Spring wraps a listener's checked exception. */
    private static Throwable unwrapped(Throwable failure) {
        return failure instanceof UndeclaredThrowableException
                ? Objects.requireNonNullElse(failure.getCause(), failure)
                : failure;
    }

    List<Throwable> soFar() {
        return List.copyOf(failures);
    }

    void clear() {
        failures.clear();
    }
}
