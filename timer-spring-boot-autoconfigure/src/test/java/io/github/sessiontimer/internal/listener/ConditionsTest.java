package io.github.sessiontimer.internal.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.KeyExpiryGapEvent;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerSelector;
import io.github.sessiontimer.autoconfigure.Heard;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import reactor.core.publisher.Mono;

class ConditionsTest {

    private final ApplicationContextRunner host = Runners.inMemory()
            .withPropertyValues(
                    "session-timer.timers.a.timeout=0s",
                    "session-timer.timers.b.timeout=0s",
                    "session-timer.retry.max-attempts=2",
                    "session-timer.retry.backoff=1ms");

    public static class OnlyA {
        final List<String> heard = new CopyOnWriteArrayList<>();
        final AtomicInteger asked = new AtomicInteger();

        public boolean accepts(SessionTimeoutEvent event) {
            asked.incrementAndGet();
            return event.timer().equals("a");
        }

        @EventListener(condition = "@onlyA.accepts(#event)")
        void on(SessionTimeoutEvent event) {
            heard.add(event.timer());
        }

        @EventListener(condition = "#event.timer() == 'none'")
        Mono<Void> later(SessionTimeoutEvent event) {
            return Mono.empty();
        }

        @EventListener
        void everything(Object event) {}

        @EventListener(condition = "#gap.timer() == 'a'")
        void onGap(KeyExpiryGapEvent gap) {}
    }

    @Test
    void aTimeoutThatNoConditionAcceptsIsRetriedAndKeptAsADeadLetter() {
        host.withBean("onlyA", OnlyA.class).run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            SessionTimerAdmin admin = context.getBean(SessionTimerAdmin.class);

            timers.change("chat").start("a").start("b").apply();

            await().until(() -> !admin.deadLetters("b", 0).isEmpty()
                    && timers.timer("a").status("chat").isEmpty());
            assertThat(admin.deadLetters("b", 0).get(0).error())
                    .contains("No listener's condition", "'b'", "@OnSessionTimeout", "timers.b.deliver");
            assertThat(context.getBean(OnlyA.class).heard).containsExactly("a");
            assertThat(context.getBean(OnlyA.class).asked)
                    .as("once for each attempt")
                    .hasValue(3);
        });
    }

    record Selecting(Set<String> timers, List<String> heard) implements TimerSelector {
        @EventListener
        void on(SessionTimeoutEvent event) {
            heard.add(event.timer());
        }
    }

    @Test
    void aSelectorClaimsOnlyItsTimersWhichMustBeDeclared() {
        List<String> heard = new CopyOnWriteArrayList<>();
        host.withBean(Selecting.class, () -> new Selecting(Set.of("a"), heard)).run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);

            timers.change("chat").start("b").start("a").apply();

            await().until(() -> timers.timer("a").status("chat").isEmpty());
            assertThat(heard).containsExactly("a");
            assertThat(timers.timer("b").status("chat").orElseThrow().attempt()).isZero();
        });
        host.withBean(Selecting.class, () -> new Selecting(Set.of("a", "c"), heard))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("Unknown timer 'c'"));
    }

    @Test
    void oneListenerThatAcceptsIsEnough() {
        host.withBean("onlyA", OnlyA.class).withBean(Heard.class).run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);

            timers.timer("b").start("chat");

            assertThat(context.getBean(Heard.class).next().attempt()).isEqualTo(1);
            await().until(() -> timers.timer("b").status("chat").isEmpty());
        });
    }

    @Test
    void aGapThatNoConditionAcceptsDoesNotCountAsReported() {
        host.withPropertyValues("session-timer.timers.a.key-expiry.prefix=a:")
                .withBean("onlyA", OnlyA.class)
                .run(context -> assertThat(context.getBean(EngineLifecycle.class)
                                .gapListeners()
                                .orElseThrow())
                        .accepts(new KeyExpiryGapEvent(this, "a", Instant.EPOCH, Instant.EPOCH))
                        .rejects(new KeyExpiryGapEvent(this, "b", Instant.EPOCH, Instant.EPOCH)));
    }
}
