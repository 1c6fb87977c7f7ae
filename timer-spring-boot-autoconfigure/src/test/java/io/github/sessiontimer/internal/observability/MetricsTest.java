package io.github.sessiontimer.internal.observability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.autoconfigure.SessionTimerMetricsAutoConfiguration;
import io.github.sessiontimer.internal.engine.host.Outcome;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;

/** A host with a registry of its own and no Actuator. */
class MetricsTest {

    private final MeterRegistry registry = new SimpleMeterRegistry();

    private final ApplicationContextRunner bare = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    SessionTimerAutoConfiguration.class, SessionTimerMetricsAutoConfiguration.class))
            .withPropertyValues(
                    "session-timer.store=memory",
                    "session-timer.namespace=chat",
                    "session-timer.retry.max-attempts=2",
                    "session-timer.retry.backoff=1ms")
            .withBean(Listener.class);

    // Not closed with the context, like a registry that several contexts share.
    private final ApplicationContextRunner host =
            bare.withInitializer(context -> context.getBeanFactory().registerSingleton("registry", registry));

    static class Listener {

        @EventListener
        void onTimeout(SessionTimeoutEvent event) {
            switch (event.sessionId()) {
                case "fails" -> throw new IllegalStateException("On purpose");
                case "snoozes" -> event.snooze(Duration.ofHours(1));
                default -> {}
            }
        }
    }

    @Test
    void everyCounterIsThereAtZeroBeforeAnythingHappens() {
        host.run(context -> {
            assertThat(registry.get("session.timer.deliveries").counters())
                    .extracting(counter -> counter.getId().getTag("outcome"))
                    .containsExactlyInAnyOrder(
                            "handled", "retried", "dead", "dropped", "postponed", "superseded", "lease_lost");
            assertThat(registry.getMeters())
                    .filteredOn(Counter.class::isInstance)
                    .hasSize(4 + 4 + 7 + 2)
                    .allMatch(counter -> ((Counter) counter).count() == 0);
        });
    }

    @Test
    void callsAreCountedByResultHoweverTheyAreMade() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            timers.start("a");
            timers.async().start("a").toCompletableFuture().join();
            timers.change("b").start("default").apply();
            timers.stopAll("a");
            timers.stop("a");

            assertThat(count("starts", "result", "started")).isEqualTo(2);
            assertThat(count("starts", "result", "already_running")).isEqualTo(1);
            assertThat(count("stops", "result", "stopped")).isEqualTo(1);
            assertThat(count("stops", "result", "not_found")).isEqualTo(1);
        });
    }

    @Test
    void eachAttemptIsCountedAndTimedButOnlyTheFirstIsLate() {
        host.run(context -> {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            timers.start("works", Duration.ZERO);
            timers.start("fails", Duration.ZERO);
            timers.start("snoozes", Duration.ZERO);

            await().atMost(30, TimeUnit.SECONDS).untilAsserted(() -> {
                assertThat(count("deliveries", "outcome", "handled")).isEqualTo(1);
                assertThat(count("deliveries", "outcome", "retried")).isEqualTo(1);
                assertThat(count("deliveries", "outcome", "dead")).isEqualTo(1);
                assertThat(count("deliveries", "outcome", "postponed")).isEqualTo(1);
                assertThat(registry.get("session.timer.dead").gauge().value()).isEqualTo(1);
                assertThat(registry.get("session.timer.pending").gauge().value())
                        .isEqualTo(1);
            });
            assertThat(registry.get("session.timer.handler").timer().count()).isEqualTo(4);
            assertThat(registry.get("session.timer.lateness").timer().count()).isEqualTo(3);
        });
    }

    @Test
    void aStageThatIsGivenUpHasAnOutcomeOfItsOwn() {
        host.withPropertyValues("session-timer.timers.sla.stages-from=start").run(context -> {
            context.getBean(MeterRecorder.class).ended("sla", "timeout", Outcome.GIVEN_UP);

            assertThat(registry.get("session.timer.deliveries")
                            .tags("timer", "sla", "outcome", "given_up")
                            .counter()
                            .count())
                    .isEqualTo(1);
        });
    }

    @Test
    void aStageThatOnlyAnotherReleaseDeclaresIsCountedToo() {
        host.run(context -> {
            context.getBean(MeterRecorder.class).ended("default", "retired", Outcome.DEAD);

            assertThat(count("deliveries", "stage", "retired", "outcome", "dead"))
                    .isEqualTo(1);
        });
    }

    @Test
    void aClosedContextLeavesNoGaugeAndNoThread() {
        host.run(context ->
                assertThat(registry.find("session.timer.pending").gauges()).hasSize(1));

        assertThat(registry.find("session.timer.pending").gauges()).isEmpty();
        await().until(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("session-timer-gauges")));
    }

    @Test
    void severalRegistriesAllGetTheMetrics() {
        MeterRegistry other = new SimpleMeterRegistry();
        host.withBean("other", MeterRegistry.class, () -> other).run(context -> {
            context.getBean(SessionTimerService.class).start("a");

            assertThat(count("starts", "result", "started")).isEqualTo(1);
            assertThat(other.get("session.timer.starts")
                            .tag("result", "started")
                            .counter()
                            .count())
                    .isEqualTo(1);
        });
    }

    @Test
    void nothingIsRecordedWithoutARegistryMicrometerOrTimers() {
        bare.run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MeterRecorder.class));
        bare.withClassLoader(new FilteredClassLoader(MeterRegistry.class))
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(TimerGauges.class));
        host.withPropertyValues("session-timer.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(MeterRecorder.class));
    }

    private double count(String name, String... tags) {
        return registry.get("session.timer." + name)
                .tag("timer", "default")
                .tags(tags)
                .counter()
                .count();
    }
}
