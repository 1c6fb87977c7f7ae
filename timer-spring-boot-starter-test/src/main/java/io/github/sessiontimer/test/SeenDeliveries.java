package io.github.sessiontimer.test;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.lifecycle.DeliveryWitness;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps one test method's events and failures. */
final class SeenDeliveries implements DeliveryWitness {

    private final Queue<SessionTimeoutEvent> events = new ConcurrentLinkedQueue<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    @Override
    public void delivering(SessionTimeoutEvent event) {
        events.add(event);
    }

    /** Spring wraps a listener's checked exception. */
    @Override
    public void failed(Throwable failure) {
        failures.add(
                failure instanceof UndeclaredThrowableException
                        ? Objects.requireNonNullElse(failure.getCause(), failure)
                        : failure);
    }

    List<SessionTimeoutEvent> events() {
        return List.copyOf(events);
    }

    List<Throwable> failures() {
        return List.copyOf(failures);
    }

    void clear() {
        events.clear();
        failures.clear();
    }
}
