package io.github.sessiontimer.internal.listener;

import java.util.Iterator;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.core.ReactiveAdapter;
import org.springframework.util.ClassUtils;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;

/** Waits for a reactive result. It is a class of its own, so that only a listener that returns one needs Reactor. */
final class Publishers {

    private static final boolean MDC_PRESENT = ClassUtils.isPresent("org.slf4j.MDC", Publishers.class.getClassLoader());

    private Publishers() {}

    /** Call it before a listener makes its result. */
    static void prepare() {
        if (MDC_PRESENT) {
            ReactiveMdc.install();
        }
    }

    /**
     * Subscribes, and passes on each value on the calling thread until the last. An interrupt cancels the subscription.
     * With Micrometer's context propagation on the class path, the subscriber's context has the thread's observation.
     */
    static void drain(ReactiveAdapter adapter, Object result, Consumer<Object> onValue)
            throws ExecutionException, InterruptedException {
        Flux<Object> source = Flux.from(adapter.toPublisher(result)).contextCapture();
        try (Stream<Object> stream = (MDC_PRESENT ? ReactiveMdc.carry(source) : source).toStream()) {
            for (Iterator<Object> values = stream.iterator(); values.hasNext(); ) {
                onValue.accept(values.next());
                // A source that is never behind makes this thread wait for nothing, so no wait would see the interrupt.
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
        } catch (RuntimeException e) {
            throw new ExecutionException(Exceptions.unwrap(e));
        }
    }
}
