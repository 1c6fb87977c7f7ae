package io.github.sessiontimer.internal.service;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.lifecycle.ThreadFactories;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.TimerStore;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The test's thread plays the store's I/O thread. */
class StoreCallsTest {

    private static List<Command.Stop> stop;

    private final CompletableFuture<List<Object>> reply = new CompletableFuture<>();
    private final List<String> failed = new CopyOnWriteArrayList<>();
    private final StoreCalls calls = new StoreCalls(
            storeAnswering(() -> reply),
            new CallObserver() {
                @Override
                public void callFailed(String timer) {
                    failed.add(timer);
                }
            },
            new ThreadFactories(false, getClass().getClassLoader()),
            Calendars.NONE,
            Duration.ofSeconds(2));

    @BeforeAll
    static void buildCommand() {
        Runners.inMemory()
                .run(context -> stop = List.of(
                        new Command.Stop(context.getBean(Settings.class).timer("default"), OptionalLong.empty())));
    }

    @AfterEach
    void close() {
        calls.close();
    }

    private static TimerStore storeAnswering(Supplier<Object> answer) {
        return (TimerStore) Proxy.newProxyInstance(
                TimerStore.class.getClassLoader(),
                new Class<?>[] {TimerStore.class},
                (proxy, method, arguments) ->
                        method.isDefault() ? InvocationHandler.invokeDefault(proxy, method, arguments) : answer.get());
    }

    @Test
    void aCallbackNeverRunsOnTheThreadThatAnswers() throws Exception {
        CompletableFuture<String> thread = new CompletableFuture<>();
        calls.applyAsync("a", stop)
                .thenRun(() -> thread.complete(Thread.currentThread().getName()));
        reply.complete(List.of(StopResult.STOPPED));
        assertThat(thread.get(30, SECONDS)).startsWith("session-timer-callback-");
    }

    @Test
    void callbacksThatAllWaitForEachOtherDoNotDeadlock() throws Exception {
        CountDownLatch allRunning = new CountDownLatch(50);
        List<CompletableFuture<Boolean>> callbacks = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            callbacks.add(calls.applyAsync("a", stop)
                    .thenApply(result -> arrive(allRunning))
                    .toCompletableFuture());
        }
        reply.complete(List.of(StopResult.STOPPED));
        for (CompletableFuture<Boolean> callback : callbacks) {
            assertThat(callback.get(60, SECONDS)).isTrue();
        }
    }

    private static boolean arrive(CountDownLatch latch) {
        latch.countDown();
        try {
            return latch.await(30, SECONDS);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aStageStillCompletesWhenItsCallEndsAfterTheClose() {
        CompletableFuture<StopResult> stage = calls.applyAsync("a", stop).toCompletableFuture();
        calls.close();
        reply.complete(List.of(StopResult.STOPPED));
        assertThat(stage).isCompletedWithValue(StopResult.STOPPED);
    }

    @Test
    void aFailureKeepsItsKindAndGetsTheCallersStack() throws Exception {
        TimerStoreUnavailableException outage = new TimerStoreUnavailableException("no answer", true, null);
        outage.setStackTrace(new StackTraceElement[0]);
        CompletableFuture<Throwable> async =
                calls.applyAsync("a", stop).handle((result, failure) -> failure).toCompletableFuture();
        reply.completeExceptionally(outage);

        assertThat(async.get(30, SECONDS)).isSameAs(outage);
        assertThatExceptionOfType(TimerStoreUnavailableException.class)
                .isThrownBy(() -> calls.apply("a", stop))
                .withMessage("no answer")
                .matches(TimerStoreUnavailableException::mayHaveHappened)
                .withStackTraceContaining("aFailureKeepsItsKindAndGetsTheCallersStack");
        assertThat(failed).containsExactly("default", "default");
    }
}
