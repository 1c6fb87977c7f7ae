package io.github.sessiontimer.sample;

import static io.github.sessiontimer.sample.Api.assertJson;
import static io.github.sessiontimer.sample.Api.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.context.ConfigurableApplicationContext;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperationsTest {

    private final RedisServer redis = RedisServer.start();
    private final int port = Ports.free();
    // A request waits out this timeout while Redis is away.
    private final ConfigurableApplicationContext instance = Instance.start(redis, port, "spring.data.redis.timeout=2s");
    private final Api api = new Api(port);

    @AfterAll
    void stop() {
        instance.close();
        redis.close();
    }

    @Test
    void aClosedChatShowsInTheMetricsAndNotAsAFailure() {
        api.post("measured", "agent", "Hello").expectStatus().isOk();
        eventually(() -> assertJson(api.chat("measured"), "{\"state\": \"closed\"}"));

        eventually(() -> assertThat(body("/actuator/prometheus"))
                .containsPattern("session_timer_deliveries_total\\{.*handled.*close.*customer-idle.*} [1-9]")
                .doesNotContainPattern("session_timer_deliveries_total\\{.*(retried|dead|lease_lost).*} [1-9]"));
    }

    @Test
    void healthAndTheTimersEndpointCanBeReadButNotWritten() {
        eventually(() -> assertThat(body("/actuator/health")).containsIgnoringCase("sessionTimer"));
        assertThat(body("/actuator/sessiontimers")).contains("customer-idle", "agent-reply");

        api.postJson(Map.of("action", "suspend"), "/actuator/sessiontimers/customer-idle")
                .expectStatus()
                .isEqualTo(405);
    }

    /** Comes last, as a delivery may fail while the connections come back, and would stay in the metrics. */
    @Test
    @Order(Integer.MAX_VALUE)
    void anOutageOfRedisIsA503AndChatsCloseAgainAfterIt() {
        redis.kill();
        try {
            assertProblem(api.post("outage", "agent", "Hello"), 503, "Redis is unavailable");
            assertProblem(api.chat("outage"), 503, "Redis is unavailable");
        } finally {
            redis.restart();
        }

        eventually(() -> api.post("outage", "agent", "Hello").expectStatus().isOk());
        eventually(() -> assertJson(api.chat("outage"), "{\"state\": \"closed\"}"));
    }

    private String body(String path) {
        return api.get(path).expectStatus().isOk().returnResult(String.class).getResponseBody();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(assertion);
    }
}
