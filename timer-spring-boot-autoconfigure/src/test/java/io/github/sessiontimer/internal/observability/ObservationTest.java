package io.github.sessiontimer.internal.observability;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.autoconfigure.SessionTimerObservationAutoConfiguration;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

class ObservationTest {

    private final ObservationRegistry registry = ObservationRegistry.create();
    private final BlockingQueue<Seen> seen = new LinkedBlockingQueue<>();
    private final BlockingQueue<Observation.Context> stopped = new LinkedBlockingQueue<>();

    private final ApplicationContextRunner bare = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    SessionTimerAutoConfiguration.class, SessionTimerObservationAutoConfiguration.class))
            .withPropertyValues(
                    "session-timer.store=memory", "session-timer.namespace=chat", "session-timer.retry.backoff=1ms")
            .withBean(Listener.class, Listener::new);

    private final ApplicationContextRunner host = bare.withBean(ObservationRegistry.class, () -> registry);

    private record Seen(Map<String, String> mdc, Observation current) {}

    class Listener {

        @EventListener
        void onTimeout(SessionTimeoutEvent event) {
            seen.add(new Seen(MDC.getCopyOfContextMap(), registry.getCurrentObservation()));
            if (event.sessionId().equals("fails once") && event.attempt() == 1) {
                throw new IllegalStateException("On purpose");
            }
        }
    }

    private class Tracer implements ObservationHandler<Observation.Context> {

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }

        @Override
        public void onStop(Observation.Context context) {
            stopped.add(context);
        }
    }

    @Test
    void aHandlerRunsInsideAnObservationWhoseSessionIdIsNoTag() {
        registry.observationConfig().observationHandler(new Tracer());
        host.run(context -> {
            Observation current = deliver(context, "chat-7").current();

            Observation.Context observed = stopped.poll(30, SECONDS);
            assertThat(observed).isSameAs(current.getContext());
            assertThat(observed.getName()).isEqualTo("session.timer.delivery");
            assertThat(observed.getLowCardinalityKeyValues())
                    .containsExactly(KeyValue.of("stage", "timeout"), KeyValue.of("timer", "default"));
            assertThat(observed.getHighCardinalityKeyValues())
                    .containsExactly(KeyValue.of("attempt", "1"), KeyValue.of("session.id", "chat-7"));
        });
    }

    @Test
    void aFailureIsObservedAndStillRetried() {
        registry.observationConfig().observationHandler(new Tracer());
        host.run(context -> {
            deliver(context, "fails once");

            assertThat(stopped.poll(30, SECONDS).getError()).hasMessage("On purpose");
            assertThat(stopped.poll(30, SECONDS).getError()).isNull();
        });
    }

    @Test
    void noObservationIsMadeUntilAHandlerWantsMoreThanMeters() {
        MeterRegistry meters = new SimpleMeterRegistry();
        registry.observationConfig()
                .observationHandler(new ObservationHandler.FirstMatchingCompositeObservationHandler(
                        new DefaultMeterObservationHandler(meters)));
        host.run(context -> {
            assertThat(deliver(context, "a").current()).isNull();
            assertThat(meters.getMeters()).isEmpty();

            registry.observationConfig().observationHandler(new Tracer());
            assertThat(deliver(context, "b").current()).isNotNull();
        });
    }

    @Test
    void logsCarryTheTimerAndTheSessionOnOneLineWithoutAnyRegistry() {
        bare.run(context -> {
            assertThat(deliver(context, "客户 7").mdc()).isEqualTo(Map.of("timer", "default", "sessionId", "客户 7"));
            assertThat(deliver(context, "a\r\nb\u2028").mdc()).containsEntry("sessionId", "a\uFFFD\uFFFDb\uFFFD");
        });
    }

    private Seen deliver(ApplicationContext context, String sessionId) throws InterruptedException {
        context.getBean(SessionTimerService.class).start(sessionId, Duration.ZERO);
        return seen.poll(30, SECONDS);
    }
}
