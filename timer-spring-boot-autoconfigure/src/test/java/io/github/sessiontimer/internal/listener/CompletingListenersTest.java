package io.github.sessiontimer.internal.listener;

import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.PermanentFailureException;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.autoconfigure.SessionTimerObservationAutoConfiguration;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Listeners whose work goes on after they return. Each timer is named for what its listener returns. */
class CompletingListenersTest {

    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private final BlockingQueue<Work> begun = new LinkedBlockingQueue<>();
    private final List<Closed> published = new CopyOnWriteArrayList<>();
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile Runnable beforeReturn = () -> {};
    private volatile Runnable afterWait = () -> {};

    private final ApplicationContextRunner host = inMemory()
            .withPropertyValues("session-timer.timeout=0s", "session-timer.retry.backoff=1ms")
            .withPropertyValues(List.of("stage", "mono", "flux", "object", "async", "endless").stream()
                    .map(timer -> "session-timer.timers." + timer + "=")
                    .toArray(String[]::new))
            .withUserConfiguration(WithAsync.class)
            .withBean(Listeners.class, Listeners::new);

    /** One delivery, which lasts until the test completes its future. */
    record Work(SessionTimeoutEvent event, CompletableFuture<Closed> done) {}

    record Closed(String sessionId) {}

    @EnableAsync(proxyTargetClass = true)
    static class WithAsync {}

    class Listeners {

        private CompletableFuture<Closed> begin(SessionTimeoutEvent event) {
            threads.add(Thread.currentThread());
            beforeReturn.run();
            Work work = new Work(event, new CompletableFuture<>());
            begun.add(work);
            return work.done();
        }

        @OnSessionTimeout("stage")
        CompletionStage<Closed> stage(SessionTimeoutEvent event) {
            return begin(event);
        }

        @OnSessionTimeout("mono")
        Mono<Closed> mono(SessionTimeoutEvent event) {
            return Mono.fromFuture(begin(event));
        }

        @OnSessionTimeout("flux")
        Flux<Object> flux(SessionTimeoutEvent event) {
            return Flux.<Object>just("The first value is not the end.").concatWith(mono(event));
        }

        @OnSessionTimeout("object")
        Object object(SessionTimeoutEvent event) {
            return mono(event);
        }

        @Async
        @OnSessionTimeout("async")
        CompletableFuture<Closed> async(SessionTimeoutEvent event) {
            return begin(event);
        }

        @OnSessionTimeout("endless")
        Flux<Integer> endless(SessionTimeoutEvent event) {
            return Flux.just(1).repeat();
        }

        @EventListener(condition = "#event.sessionId() == 'never'")
        Mono<Void> conditional(SessionTimeoutEvent event) {
            return Mono.error(new PermanentFailureException("The condition was ignored."));
        }

        @EventListener
        void on(Closed closed) {
            afterWait.run();
            published.add(closed);
        }
    }

    private Work next() throws InterruptedException {
        Work work = begun.poll(30, SECONDS);
        assertThat(work).as("a delivery").isNotNull();
        return work;
    }

    private Work start(ApplicationContext context, String timer) throws InterruptedException {
        context.getBean(SessionTimerService.class).timer(timer).start("a");
        return next();
    }

    private static State stateOf(ApplicationContext context, String timer) {
        return context.getBean(SessionTimerService.class)
                .timer(timer)
                .status("a")
                .map(status -> status.state())
                .orElse(null);
    }

    private static DeadLetter awaitDeadLetter(ApplicationContext context, String timer) {
        await().atMost(MAX_WAIT).until(() -> stateOf(context, timer) == State.DEAD);
        return context.getBean(SessionTimerAdmin.class).deadLetters(timer, 0).get(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "mono", "flux", "object", "async"})
    void aFailureIsRetriedAndOnlyCompletionAcknowledges(String timer) {
        host.run(context -> {
            Work first = start(context, timer);
            first.done().completeExceptionally(new IOException("The chat service is down"));

            Work second = next();
            assertThat(second.event().attempt()).isEqualTo(2);
            assertThat(second.event().eventId()).isEqualTo(first.event().eventId());
            assertThat(second.event().isCurrentAsync()).succeedsWithin(MAX_WAIT).isEqualTo(true);

            second.done().complete(new Closed("a"));
            await().atMost(MAX_WAIT).until(() -> stateOf(context, timer) == null);
            assertThat(published).containsExactly(new Closed("a"));
            assertThat(second.event().isCurrentAsync()).succeedsWithin(MAX_WAIT).isEqualTo(false);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "mono"})
    void aLatePermanentFailureMakesADeadLetterWithoutTheWrappers(String timer) {
        host.run(context -> {
            start(context, timer)
                    .done()
                    .completeExceptionally(new IOException("410", new PermanentFailureException("Gone.")));

            assertThat(awaitDeadLetter(context, timer).error())
                    .isEqualTo("java.io.IOException: 410, caused by " + PermanentFailureException.class.getName()
                            + ": Gone.");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "mono", "flux"})
    void theHandlerTimeoutCancelsTheWork(String timer) {
        host.withPropertyValues("session-timer.handler-timeout=500ms", "session-timer.retry.max-attempts=1")
                .run(context -> {
                    Work work = start(context, timer);

                    assertThat(awaitDeadLetter(context, timer).error()).contains("handler-timeout");
                    await().atMost(MAX_WAIT).until(work.done()::isCancelled);
                });
    }

    @Test
    void theHandlerTimeoutEndsAFluxThatNeverPauses() {
        host.withPropertyValues(
                        "session-timer.timers.endless.handler-timeout=50ms", "session-timer.retry.max-attempts=1")
                .run(context -> {
                    // Loads Reactor, which can outlast the second that an interrupted handler has to return.
                    start(context, "flux").done().complete(null);
                    await().atMost(MAX_WAIT).until(() -> stateOf(context, "flux") == null);

                    context.getBean(SessionTimerService.class).timer("endless").start("a");
                    assertThat(awaitDeadLetter(context, "endless").error())
                            .contains("handler-timeout", "InterruptedException");
                });
    }

    @Test
    void unfinishedWorkKeepsItsLeaseAndItsShareOfConcurrency() {
        host.withPropertyValues("session-timer.lease=1s", "session-timer.timers.mono.concurrency=1")
                .run(context -> {
                    Work first = start(context, "mono");
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    timers.timer("mono").start("b");
                    timers.timer("stage").start("later than a lease", Duration.ofMillis(1500));
                    Work marker = next();
                    assertThat(marker.event().timer()).isEqualTo("stage");
                    marker.done().complete(null);
                    assertThat(first.event().isCurrent()).isTrue();

                    first.done().complete(null);

                    Work second = next();
                    assertThat(second.event().sessionId()).isEqualTo("b");
                    second.done().complete(null);
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"stage", "flux"})
    void unfinishedWorkHoldsAWorkerAndNoThread(String timer) {
        host.withPropertyValues("session-timer.workers=1000", "session-timer.timers." + timer + ".concurrency=1000")
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    for (int i = 0; i <= 1000; i++) {
                        timers.timer(timer).start("chat " + i);
                    }
                    await().atMost(MAX_WAIT).until(() -> begun.size() >= 1000);
                    assertThat(threads).hasSizeLessThan(100);

                    Work first = next();
                    assertThat(first.event().isCurrent()).isTrue();
                    assertThat(begun).hasSize(999);
                    first.done().complete(null);
                    for (int i = 0; i < 1000; i++) {
                        next().done().complete(new Closed("a"));
                    }
                    await().atMost(MAX_WAIT).until(() -> published.size() == 1000);
                });
    }

    @Test
    void listenersThatBlockBeforeTheyReturnAFutureStillGetAllWorkers() {
        CountDownLatch together = new CountDownLatch(24);
        beforeReturn = () -> {
            together.countDown();
            await().atMost(MAX_WAIT).until(() -> together.getCount() == 0);
        };
        host.withPropertyValues("session-timer.workers=32").run(context -> {
            for (int i = 0; i < 24; i++) {
                context.getBean(SessionTimerService.class).timer("stage").start("chat " + i);
            }
            for (int i = 0; i < 24; i++) {
                next().done().complete(null);
            }
        });
    }

    @Test
    void whatFollowsTheWaitIsStillTheHandlerAndItsStopKeepsTheDeliveryOwed() {
        host.run(context -> {
            afterWait = () -> {
                context.getBean(SessionTimerService.class).timer("stage").stop("a");
                throw new IllegalStateException("It fails after its stop.");
            };
            start(context, "stage").done().complete(new Closed("a"));

            Work retry = next();
            assertThat(retry.event().attempt()).isEqualTo(2);
            retry.done().complete(null);
        });
    }

    @Test
    void aSnoozeCountsUntilCompletion() {
        host.run(context -> {
            Work work = start(context, "mono");
            work.event().snooze(Duration.ofHours(1));
            work.done().complete(null);

            await().atMost(MAX_WAIT).until(() -> stateOf(context, "mono") == State.PENDING);
        });
    }

    @Test
    void shutdownWaitsForWorkAndThenCancelsItWithoutUsingUpAnAttempt() {
        host.withPropertyValues("session-timer.shutdown-timeout=2s", "session-timer.retry.max-attempts=1")
                .run(context -> {
                    Work finishes = start(context, "stage");
                    Work hangs = start(context, "mono");
                    EngineLifecycle lifecycle = context.getBean(EngineLifecycle.class);

                    CompletableFuture<Void> stopped = new CompletableFuture<>();
                    lifecycle.stop(() -> stopped.complete(null));
                    finishes.done().complete(null);
                    stopped.get(30, SECONDS);

                    assertThat(stateOf(context, "stage")).isNull();
                    assertThat(hangs.done()).isCancelled();
                    lifecycle.start();
                    Work again = next();
                    assertThat(again.event().eventId()).isEqualTo(hangs.event().eventId());
                    again.done().complete(null);
                });
    }

    @Test
    void theObservationLastsUntilCompletionAndSeesItsFailure() {
        CompletableFuture<Observation.Context> stopped = new CompletableFuture<>();
        ObservationRegistry registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onStop(Observation.Context context) {
                stopped.complete(context);
            }
        });
        host.withConfiguration(AutoConfigurations.of(SessionTimerObservationAutoConfiguration.class))
                .withBean(ObservationRegistry.class, () -> registry)
                .run(context -> {
                    start(context, "mono").done().completeExceptionally(new PermanentFailureException("Gone."));
                    assertThat(stopped.get(30, SECONDS).getError()).hasMessage("Gone.");
                });
    }
}
