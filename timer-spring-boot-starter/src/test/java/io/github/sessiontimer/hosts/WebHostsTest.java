package io.github.sessiontimer.hosts;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.testing.RedisExtension;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

@ExtendWith(OutputCaptureExtension.class)
class WebHostsTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    record Order(LocalDate placedOn) {}

    @RestController
    static class Requests {
        final CountDownLatch arrived = new CountDownLatch(1);
        final CountDownLatch mayGoOn = new CountDownLatch(1);
        private final SessionTimerService timers;

        Requests(SessionTimerService timers) {
            this.timers = timers;
        }

        @GetMapping("/slow")
        String slow() throws InterruptedException {
            arrived.countDown();
            mayGoOn.await();
            return timers.start("while draining", Duration.ZERO).name();
        }

        @GetMapping("/reactive")
        Mono<String> reactive() {
            StartOptions options =
                    StartOptions.defaults().timeout(Duration.ZERO).payload(new Order(LocalDate.of(2026, 1, 2)));
            return Mono.fromCompletionStage(() -> timers.async().start("order", options))
                    .map(Enum::name);
        }
    }

    @Test
    void aRequestThatOutlastsTheStartOfShutdownStillStartsItsTimerForTheNextInstance(CapturedOutput log)
            throws Exception {
        String namespace = "--session-timer.namespace=draining";
        try (var context = Host.on(redis.properties(), Requests.class)
                .web(WebApplicationType.SERVLET)
                .run(namespace)) {
            Host host = context.getBean(Host.class);
            Requests requests = context.getBean(Requests.class);
            Host.assertDelivers(context);
            CompletableFuture<String> response = get(context, "/slow");
            assertThat(requests.arrived.await(30, SECONDS)).isTrue();

            Thread closing = new Thread(context::close);
            closing.start();
            await().atMost(Duration.ofSeconds(30)).until(() -> log.getOut().contains("Commencing graceful shutdown"));
            requests.mayGoOn.countDown();
            assertThat(response.get(30, SECONDS)).isEqualTo("STARTED");
            closing.join();
            assertThat(host.heardNothing()).isTrue();
        }
        try (var next = Host.on(redis.properties()).run(namespace)) {
            assertThat(next.getBean(Host.class).next().event().sessionId()).isEqualTo("while draining");
        }
    }

    @Test
    void webFluxStartsATimerWithoutBlockingAndItsJacksonWritesThePayload() throws Exception {
        try (var context = Host.on(redis.properties(), Requests.class)
                .web(WebApplicationType.REACTIVE)
                .properties("spring.jackson.property-naming-strategy=SNAKE_CASE", "server.shutdown=immediate")
                .run()) {
            assertThat(get(context, "/reactive").get(30, SECONDS)).isEqualTo("STARTED");
            var event = context.getBean(Host.class).next().event();
            assertThat(event.payload(String.class)).isEqualTo("{\"placed_on\":\"2026-01-02\"}");
            assertThat(event.payload(Order.class)).isEqualTo(new Order(LocalDate.of(2026, 1, 2)));
        }
    }

    private static CompletableFuture<String> get(ConfigurableApplicationContext context, String path) {
        URI uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + path);
        return HttpClient.newHttpClient()
                .sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(HttpResponse::body);
    }
}
