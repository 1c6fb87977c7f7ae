package io.github.sessiontimer.internal.listener;

import io.github.sessiontimer.internal.engine.host.Continuation;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.core.ReactiveAdapter;
import org.springframework.util.ClassUtils;
import reactor.core.Exceptions;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.util.concurrent.Queues;

/** Follows a reactive result. It is a class of its own, so that only a listener that returns one needs Reactor. */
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
     * Subscribes, and passes on each value on a worker's thread until the last. An interrupt cancels the subscription.
     * With Micrometer's context propagation on the class path, the subscriber's context has the thread's observation.
     */
    static @Nullable Continuation drain(ReactiveAdapter adapter, Object result, Consumer<Object> onValue) {
        Flux<Object> source = Flux.from(adapter.toPublisher(result));
        Values values = new Values(onValue);
        (MDC_PRESENT ? ReactiveMdc.carry(source) : source).contextCapture().subscribe(values);
        return values.passOn();
    }

    /** Keeps what the source sends, on whichever thread, for a worker to pass on. */
    private static final class Values extends BaseSubscriber<Object> {

        private final Consumer<Object> onValue;
        private final Queue<Object> arrived = new ConcurrentLinkedQueue<>();

        private volatile CompletableFuture<Void> nextSignal = new CompletableFuture<>();
        private volatile @Nullable Throwable failure;
        private volatile boolean ended;

        Values(Consumer<Object> onValue) {
            this.onValue = onValue;
        }

        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            request(Queues.SMALL_BUFFER_SIZE);
        }

        @Override
        protected void hookOnNext(Object value) {
            arrived.add(value);
            nextSignal.complete(null);
        }

        @Override
        protected void hookOnError(Throwable thrown) {
            failure = thrown;
            hookOnComplete();
        }

        @Override
        protected void hookOnComplete() {
            ended = true;
            nextSignal.complete(null);
        }

        @Nullable
        Continuation passOn() {
            // Before the look at what has arrived, so that no signal falls between the two.
            CompletableFuture<Void> signal = new CompletableFuture<>();
            nextSignal = signal;
            while (!Thread.currentThread().isInterrupted()) {
                boolean hadEnded = ended;
                Object value = arrived.poll();
                if (value != null) {
                    passOn(value);
                } else if (!hadEnded) {
                    return new Continuation(signal, this::passOn);
                } else if (failure != null) {
                    throw MethodCall.unchecked(Exceptions.unwrap(failure));
                } else {
                    return null;
                }
            }
            cancel();
            throw MethodCall.unchecked(new InterruptedException());
        }

        private void passOn(Object value) {
            try {
                onValue.accept(value);
            } catch (RuntimeException | Error e) {
                cancel();
                throw e;
            }
            request(1);
        }
    }
}
