package io.github.sessiontimer.reactive;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.testing.Wait;
import io.micrometer.tracing.Tracer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** {@code propagate: true} in a WebFlux service that leaves Reactor's settings alone. */
class WebFluxPropagationTest {

    @EnableAutoConfiguration
    @RestController
    static class Desk {
        final Map<String, String> tenants = new ConcurrentHashMap<>();
        private final SessionTimerService timers;
        private final Tracer tracer;

        Desk(SessionTimerService timers, Tracer tracer) {
            this.timers = timers;
            this.tracer = tracer;
        }

        @PostMapping("/{id}")
        Mono<StartResult> start(@PathVariable("id") String id) {
            return Mono.delay(Duration.ofMillis(1))
                    .then(Mono.fromCompletionStage(() -> timers.async().start(id, Duration.ZERO)));
        }

        @OnSessionTimeout
        Mono<Void> on(SessionTimeoutEvent event) {
            return Mono.delay(Duration.ofMillis(1))
                    .doOnNext(tick -> tenants.put(
                            event.sessionId(), tracer.getAllBaggage().get("tenant") + " " + MDC.get("tenant")))
                    .then();
        }
    }

    @AfterEach
    void resetReactor() {
        Hooks.disableAutomaticContextPropagation();
    }

    private static ConfigurableApplicationContext run(String... arguments) {
        return new SpringApplicationBuilder(Desk.class)
                .properties(
                        "session-timer.store=memory",
                        "management.tracing.baggage.remote-fields=tenant",
                        "management.tracing.baggage.correlation.fields=tenant")
                .run(arguments);
    }

    @Test
    void theRequestsBaggageReachesTheListener() {
        try (var service = run("--session-timer.propagate=true")) {
            String port = Objects.requireNonNull(service.getEnvironment().getProperty("local.server.port"));
            WebClient.create("http://127.0.0.1:" + port)
                    .post()
                    .uri("/chat")
                    .header("tenant", "acme")
                    .header("baggage", "tenant=acme")
                    .header("traceparent", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01")
                    .retrieve()
                    .toBodilessEntity()
                    .block();

            Map<String, String> tenants = service.getBean(Desk.class).tenants;
            Wait.until("the timeout has come", () -> !tenants.isEmpty());
            assertThat(tenants).containsEntry("chat", "acme acme");
        }
    }

    @Test
    void reactorIsLeftAloneWithoutPropagateOrAgainstTheHostsChoice() {
        run().close();
        run("--session-timer.propagate=true", "--spring.reactor.context-propagation=limited")
                .close();

        assertThat(Hooks.isAutomaticContextPropagationEnabled()).isFalse();
    }
}
