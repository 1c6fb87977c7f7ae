package io.github.sessiontimer.internal.lifecycle;

import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.autoconfigure.Heard;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;

class EngineLifecycleTest {

    @ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
    static class StartsATimerEarly {
        @Bean
        ApplicationRunner runner(SessionTimerService timers, EngineLifecycle delivery) {
            return arguments -> {
                timers.start("early", Duration.ZERO);
                assertThat(delivery.pollAge())
                        .as("a poller before the application is ready")
                        .isEmpty();
            };
        }
    }

    @Test
    void claimsBeginWhenTheApplicationIsReadyEvenIfItIsLazy() throws InterruptedException {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(StartsATimerEarly.class, Heard.class)
                .web(WebApplicationType.NONE)
                .lazyInitialization(true)
                .run("--session-timer.store=memory")) {
            assertThat(context.getBean(Heard.class).next().sessionId()).isEqualTo("early");
        }
    }

    @Test
    void aStoppedContextTakesCallsAndDeliversThemWhenItStartsAgain() {
        inMemory().withBean(Heard.class).run(context -> {
            context.stop();
            context.getBean(SessionTimerService.class).start("a", Duration.ZERO);
            assertThat(context.getBean(EngineLifecycle.class).pollAge()).isEmpty();
            assertThat(context.getBean(Heard.class).isEmpty()).isTrue();
            context.start();
            assertThat(context.getBean(Heard.class).next().sessionId()).isEqualTo("a");
        });
    }

    static class Slow {
        final CountDownLatch began = new CountDownLatch(1);
        final CountDownLatch mayEnd = new CountDownLatch(1);
        final CountDownLatch interrupted = new CountDownLatch(1);

        @EventListener
        void on(SessionTimeoutEvent event) throws InterruptedException {
            began.countDown();
            try {
                mayEnd.await();
            } catch (InterruptedException e) {
                interrupted.countDown();
                throw e;
            }
        }
    }

    @Test
    void aStopClaimsNoMoreAndWaitsForTheListenerThatRuns() {
        inMemory().withBean(Slow.class).run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            Slow slow = context.getBean(Slow.class);
            timers.start("running", Duration.ZERO);
            assertThat(slow.began.await(30, SECONDS)).isTrue();

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(context::stop);
            await().until(() -> context.getBean(EngineLifecycle.class).pollAge().isEmpty());
            timers.start("later", Duration.ZERO);
            assertThat(stopped).isNotDone();
            slow.mayEnd.countDown();
            stopped.get(30, SECONDS);

            assertThat(timers.status("running")).isEmpty();
            assertThat(timers.status("later").orElseThrow().state()).isEqualTo(TimerStatus.State.PENDING);
        });
    }

    @Test
    void aListenerThatOutlastsTheShutdownTimeoutIsInterruptedAndItsTimeoutKept() {
        inMemory()
                .withBean(Slow.class)
                .withPropertyValues("session-timer.shutdown-timeout=50ms")
                .run(context -> {
                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    timers.start("a", Duration.ZERO);
                    assertThat(context.getBean(Slow.class).began.await(30, SECONDS))
                            .isTrue();
                    context.stop();
                    assertThat(context.getBean(Slow.class).interrupted.await(30, SECONDS))
                            .isTrue();
                    assertThat(timers.status("a")).isPresent();
                });
    }

    @Test
    void timersInAChildContextReachTheParentsListeners() {
        try (var parent = new AnnotationConfigApplicationContext(Heard.class)) {
            inMemory().withParent(parent).run(child -> {
                child.getBean(SessionTimerService.class).start("a", Duration.ZERO);
                assertThat(parent.getBean(Heard.class).next().sessionId()).isEqualTo("a");
            });
        }
    }

    @Test
    void timersInAParentContextReachAChildsListenersForAsLongAsItLives() {
        inMemory().run(parent -> {
            SessionTimerService timers = parent.getBean(SessionTimerService.class);
            for (String id : new String[] {"first child", "second child"}) {
                timers.start(id, Duration.ZERO);
                inMemory().withParent(parent).withBean(Heard.class).run(child -> {
                    assertThat(child.getBean(SessionTimerService.class)).isSameAs(timers);
                    assertThat(child.getBean(Heard.class).next().sessionId()).isEqualTo(id);
                });
                assertThat(timers.status(id)).isEmpty();
            }
        });
    }
}
