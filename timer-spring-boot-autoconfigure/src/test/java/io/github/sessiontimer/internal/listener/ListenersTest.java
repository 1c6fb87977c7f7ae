package io.github.sessiontimer.internal.listener;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.autoconfigure.Heard;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.PropertySourcesPlaceholderConfigurer;
import org.springframework.core.annotation.AliasFor;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.transaction.event.TransactionalEventListener;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("UnusedVariable")
class ListenersTest {

    private final ApplicationContextRunner host = inMemory()
            .withPropertyValues(
                    "session-timer.retry.backoff=1ms",
                    "session-timer.timers.reply.timeout=0s",
                    "session-timer.timers.remote.deliver=false",
                    "session-timer.timers.idle.stages[0].name=warn",
                    "session-timer.timers.idle.stages[0].after=0s",
                    "session-timer.timers.idle.stages[1].name=close",
                    "session-timer.timers.idle.stages[1].after=0s");

    private static Map<String, Set<String>> claims(AssertableApplicationContext context) {
        AbstractApplicationContext source = context.getSourceApplicationContext(AbstractApplicationContext.class);
        return TimeoutListeners.of(List.of(source), context.getBean(Settings.class)).watchedTimers().stream()
                .filter(watched -> !watched.stages().isEmpty())
                .collect(Collectors.toMap(watched -> watched.timer().name(), WatchedTimer::stages));
    }

    static class LambdaListener {
        @Bean
        ApplicationListener<SessionTimeoutEvent> listener() {
            return event -> {};
        }
    }

    @Test
    void aPlainListenerClaimsEveryTimerThatIsDeliveredHere() {
        Map<String, Set<String>> all =
                Map.of("default", Set.of("timeout"), "reply", Set.of("timeout"), "idle", Set.of("warn", "close"));
        host.withBean(Heard.class).run(context -> assertThat(claims(context)).isEqualTo(all));
        host.withUserConfiguration(LambdaListener.class)
                .run(context -> assertThat(claims(context)).isEqualTo(all));
    }

    static class CatchAlls implements ApplicationListener<ApplicationEvent> {
        @Override
        public void onApplicationEvent(ApplicationEvent event) {}

        @Async
        @EventListener
        void onAnything(Object event) {}
    }

    @Test
    void listenersOfAllEventsClaimNothing() {
        host.withBean(CatchAlls.class)
                .run(context -> assertThat(claims(context)).isEmpty());
        host.withBean(CatchAlls.class, CatchAlls::new, definition -> definition.setScope("prototype"))
                .run(context -> assertThat(claims(context)).isEmpty());
    }

    static class NamedByProperties {
        @OnSessionTimeout(value = "${chat.timer}", stage = "${chat.stage:close}")
        void on(SessionTimeoutEvent event) {}
    }

    @Test
    void placeholdersNameTheTimerAndTheStage() {
        ApplicationContextRunner named = host.withBean(NamedByProperties.class);
        named.withPropertyValues("chat.timer=idle")
                .run(context -> assertThat(claims(context)).isEqualTo(Map.of("idle", Set.of("close"))));
        named.withPropertyValues("chat.timer=idle", "chat.stage=")
                .run(context -> assertThat(claims(context)).isEqualTo(Map.of("idle", Set.of("warn", "close"))));

        String refusal = "NamedByProperties.on names '${chat.timer}', a placeholder that nothing resolves";
        named.run(context -> assertRefused(context).contains(refusal));
        named.withBean(PropertySourcesPlaceholderConfigurer.class)
                .run(context -> assertRefused(context).contains(refusal));
    }

    @Retention(RetentionPolicy.RUNTIME)
    @OnSessionTimeout("idle")
    @interface OnIdle {
        @AliasFor(annotation = OnSessionTimeout.class)
        String stage();
    }

    static class Desk {
        final List<String> calls = new CopyOnWriteArrayList<>();

        @OnIdle(stage = "warn")
        void warn(SessionTimeoutEvent event) {
            calls.add("warn " + event.timer());
        }

        @Order(2)
        @OnSessionTimeout("reply")
        void flag(SessionTimeoutEvent event) {
            calls.add("flag " + event.timer());
        }

        @Order(1)
        @OnSessionTimeout("reply")
        void count() {
            calls.add("count");
        }
    }

    @Test
    void anAnnotatedListenerGetsItsOwnTimerAndStageAndTheRestWaits(CapturedOutput log) {
        ApplicationListener<ContextClosedEvent> unrelatedLambda = event -> {};
        host.withBean(Desk.class)
                .withInitializer(context -> context.addApplicationListener(unrelatedLambda))
                .run(context -> {
                    assertThat(claims(context)).isEqualTo(Map.of("reply", Set.of("timeout"), "idle", Set.of("warn")));
                    assertThat(log).contains("Nothing here listens to the stages [close] of the timer 'idle'");

                    SessionTimerService timers = context.getBean(SessionTimerService.class);
                    timers.change("a")
                            .start("default", Duration.ZERO)
                            .start("idle")
                            .apply();
                    await().until(() -> timers.timer("idle")
                            .status("a")
                            .orElseThrow()
                            .stage()
                            .equals("close"));
                    timers.timer("reply").start("a");
                    await().until(() -> timers.timer("reply").status("a").isEmpty());

                    assertThat(context.getBean(Desk.class).calls).containsExactly("warn idle", "count", "flag reply");
                    assertThat(timers.status("a")).isPresent();
                    assertThat(timers.timer("idle").status("a")).isPresent();
                });
    }

    @EnableAsync
    static class Losing {
        @Async
        @EventListener
        void async(SessionTimeoutEvent event) {}

        @Async
        @OnSessionTimeout
        Mono<Void> mono(SessionTimeoutEvent event) {
            return Mono.empty();
        }

        @TransactionalEventListener
        void transactional(SessionTimeoutEvent event) {}

        @TransactionalEventListener(fallbackExecution = true)
        void fine(SessionTimeoutEvent event) {}

        @OnSessionTimeout("idel")
        void noTimer(SessionTimeoutEvent event) {}

        @OnIdle(stage = "warm")
        void noStage(SessionTimeoutEvent event) {}

        @OnSessionTimeout
        void wrongParameter(String sessionId) {}
    }

    static class AsyncByInterface implements ApplicationListener<SessionTimeoutEvent> {
        @Async
        @Override
        public void onApplicationEvent(SessionTimeoutEvent event) {}
    }

    @Async
    static class AsyncByClass extends Heard {}

    @Test
    void everyListenerThatWouldLoseTimeoutsIsNamedAtStartUp() {
        host.withUserConfiguration(Losing.class, AsyncByInterface.class, AsyncByClass.class)
                .run(context -> assertRefused(context)
                        .contains(
                                "Losing.async is @Async",
                                "AsyncByInterface.onApplicationEvent is @Async",
                                "AsyncByClass.on is @Async",
                                "Losing.mono is @Async",
                                "Losing.transactional waits for a transaction",
                                "Losing.noTimer would never be called. Unknown timer 'idel'",
                                "Unknown stage 'warm'. The stages of 'idle': warn, close.",
                                "Losing.wrongParameter takes a String")
                        .doesNotContain("Losing.fine"));
    }

    static class FailsOnce extends Heard {
        @Override
        public void on(SessionTimeoutEvent event) {
            super.on(event);
            if (event.attempt() == 1) {
                // As the JVM throws it from hot code. Spring's multicaster would take it for a lambda's mismatch.
                throw new ClassCastException();
            }
        }
    }

    @Test
    void noMulticasterCanHideAListenersFailure(CapturedOutput log) {
        SimpleApplicationEventMulticaster hiding = new SimpleApplicationEventMulticaster();
        hiding.setTaskExecutor(new SimpleAsyncTaskExecutor());
        hiding.setErrorHandler(failure -> {});
        host.withBean("applicationEventMulticaster", SimpleApplicationEventMulticaster.class, () -> hiding)
                .withBean(FailsOnce.class)
                .run(context -> {
                    context.getBean(SessionTimerService.class).start("a", Duration.ZERO);
                    SessionTimeoutEvent first = context.getBean(Heard.class).next();
                    SessionTimeoutEvent second = context.getBean(Heard.class).next();
                    assertThat(second.attempt()).isEqualTo(2);
                    assertThat(second.eventId()).isEqualTo(first.eventId());
                    assertThat(log).contains("multicaster is asynchronous and has an ErrorHandler");
                });
    }

    static class ReadsANumber {
        @EventListener
        void on(SessionTimeoutEvent event) {
            event.payload(Integer.class);
        }
    }

    @Test
    void aPayloadThatCannotBeReadIsRetriedAndThenADeadLetter() {
        host.withPropertyValues("session-timer.retry.max-attempts=2")
                .withBean(ReadsANumber.class)
                .run(context -> {
                    SessionTimerAdmin admin = context.getBean(SessionTimerAdmin.class);
                    context.getBean(SessionTimerService.class)
                            .timer("reply")
                            .start("a", StartOptions.defaults().payload("{}"));
                    await().untilAsserted(() -> assertThat(admin.deadLetters("reply", 0))
                            .singleElement()
                            .satisfies(letter -> {
                                assertThat(letter.attempts()).isEqualTo(2);
                                assertThat(letter.error()).contains("cannot be read as java.lang.Integer");
                                assertThat(letter.payload().orElseThrow()).containsExactly('{', '}');
                            }));
                    assertThat(admin.discard("reply", "a")).isTrue();
                    assertThat(admin.replay("reply", "a")).isFalse();
                });
    }
}
