package io.github.sessiontimer.internal.listener;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.slf4j.MDC;
import reactor.core.CoreSubscriber;
import reactor.core.Fuseable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * A delivery's MDC, which follows its listener's pipeline from thread to thread. Reactor's own propagation would need a
 * library that the host may lack, and would change the thread locals of all its other pipelines. These hooks leave those
 * as they are.
 */
final class ReactiveMdc {

    private static final String HOOK = "session-timer-mdc";
    private static final Set<String> OWN_KEYS = Set.of("timer", "sessionId");
    private static final ThreadLocal<@Nullable ReactiveMdc> CURRENT = new ThreadLocal<>();

    private final Map<String, String> entries;

    private ReactiveMdc(Map<String, String> entries) {
        this.entries = entries;
    }

    /** It has to come before a pipeline is assembled. A repeat changes nothing. */
    static void install() {
        Hooks.onEachOperator(
                HOOK,
                Operators.<Object>liftPublisher(
                        // A constant needs no thread, and Reactor takes short cuts for it.
                        source -> !(source instanceof Fuseable.ScalarCallable),
                        (source, subscriber) -> {
                            Context context = subscriber.currentContext();
                            return context.hasKey(HOOK) ? new Restoring<>(subscriber, context.get(HOOK)) : subscriber;
                        }));
        Schedulers.onScheduleHook(HOOK, task -> {
            ReactiveMdc mdc = CURRENT.get();
            return mdc == null ? task : () -> mdc.run(task);
        });
    }

    /** Returns the source with this thread's MDC, as it is now, around all that happens in it. */
    static <T> Flux<T> carry(Flux<T> source) {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        if (entries == null) {
            return source;
        }
        ReactiveMdc mdc = new ReactiveMdc(entries);
        Flux<T> marked = source.contextWrite(Context.of(HOOK, mdc));
        return Flux.from(subscriber -> mdc.run(() -> marked.subscribe(subscriber)));
    }

    /** Other keys that the thread has already stay, as a tracer may have set those of an inner span. */
    @SuppressWarnings("ReferenceEquality") // Each delivery has its own.
    private void run(Runnable step) {
        ReactiveMdc outer = CURRENT.get();
        if (outer == this) {
            step.run();
            return;
        }
        Map<String, @Nullable String> replaced = new HashMap<>();
        entries.forEach((key, value) -> {
            String before = MDC.get(key);
            if (before == null || OWN_KEYS.contains(key)) {
                replaced.put(key, before);
                MDC.put(key, value);
            }
        });
        CURRENT.set(this);
        try {
            step.run();
        } finally {
            CURRENT.set(outer);
            replaced.forEach(ReactiveMdc::restore);
        }
    }

    private static void restore(String key, @Nullable String value) {
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }

    private record Restoring<T>(CoreSubscriber<? super T> actual, ReactiveMdc mdc) implements CoreSubscriber<T> {

        @Override
        public Context currentContext() {
            return actual.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            mdc.run(() -> actual.onSubscribe(subscription));
        }

        @Override
        public void onNext(T value) {
            mdc.run(() -> actual.onNext(value));
        }

        @Override
        public void onError(Throwable failure) {
            mdc.run(() -> actual.onError(failure));
        }

        @Override
        public void onComplete() {
            mdc.run(actual::onComplete);
        }
    }
}
