package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.actuator.Host.Answer;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A host that has only exposed its endpoints and probes. Its beans are lazy, and its Redis goes away in the last test. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DefaultsTest {

    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private static RedisServer redis;
    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        redis = RedisServer.start();
        host = new Host(Host.builder(redis.properties())
                .properties(Host.documented("probes"))
                .properties(
                        "management.health.redis.enabled=true",
                        "spring.main.lazy-initialization=true",
                        "session-timer.lease=3s")
                .run());
    }

    @AfterAll
    static void stop() {
        host.close();
        redis.close();
    }

    @Test
    void prometheusSeesEveryMetricUnderItsDocumentedName() throws Exception {
        host.timer("idle").start("stopped");
        host.timer("idle").stop("stopped");
        host.timer("idle").start("warned", Duration.ZERO);

        Map<String, Double> expected = Map.of(
                "starts_total{result=\"started\",timer=\"idle\"}", 2.0,
                "stops_total{result=\"stopped\",timer=\"idle\"}", 1.0,
                "deliveries_total{outcome=\"handled\",stage=\"warn\",timer=\"idle\"}", 1.0,
                "deliveries_total{outcome=\"lease_lost\",stage=\"close\",timer=\"idle\"}", 0.0,
                "lateness_seconds_bucket{timer=\"idle\",le=\"300.0\"}", 1.0,
                "handler_seconds_bucket{timer=\"idle\",le=\"300.0\"}", 1.0,
                "pending{timer=\"idle\"}", 1.0,
                "firing{timer=\"idle\"}", 0.0,
                "dead{timer=\"idle\"}", 0.0,
                "overdue_seconds{timer=\"idle\"}", 0.0);
        await().atMost(MAX_WAIT).untilAsserted(() -> {
            for (Map.Entry<String, Double> series : expected.entrySet()) {
                assertThat(host.metric("session_timer_" + series.getKey()))
                        .as(series.getKey())
                        .isEqualTo(series.getValue());
            }
        });
        assertThat(host.metric("session_timer_poll_age_seconds{timer=\"idle\"}"))
                .isBetween(0.0, 30.0);
        assertThat(host.get("prometheus").body())
                .contains("session_timer_lateness_seconds_bucket{timer=\"idle\",le=\"0.001\"}")
                .as("with no tracer, no observation is paid for")
                .doesNotContain("session_timer_delivery_");
    }

    @Test
    void writesAreOff() throws Exception {
        Answer suspend = host.post("sessiontimers/default", Map.of("action", "suspend"));
        Answer discard = host.post("sessiontimers/flaky/dead-letters", Map.of("action", "discard", "sessionId", "a"));

        assertThat(suspend.status()).isEqualTo(405);
        assertThat(discard.status()).isEqualTo(405);
        assertThat(host.get("sessiontimers").at("timers.default.suspended")).isEqualTo(false);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anOutageShowsInTheMetricsAndLeavesTheInstanceHealthy() throws Exception {
        String pending = "session_timer_pending{timer=\"default\"}";
        await().atMost(MAX_WAIT).until(() -> host.metric(pending) == 0);

        redis.kill();

        await().atMost(MAX_WAIT).until(() -> Double.isNaN(host.metric(pending)));
        await().atMost(MAX_WAIT).until(() -> host.metric("session_timer_poll_age_seconds{timer=\"default\"}") > 4);
        assertThat(host.metric("session_timer_overdue_seconds{timer=\"default\"}"))
                .isNaN();
        assertThat(host.metric("session_timer_store_errors_total{timer=\"default\"}"))
                .isPositive();
        assertThat(host.get("health").status()).isEqualTo(503);
        assertThat(host.get("health/liveness").at("components.sessionTimer.status"))
                .isEqualTo("UP");
        assertThat(host.get("health/liveness").status()).isEqualTo(200);
        assertThat(host.get("health/readiness").status()).isEqualTo(200);
        assertThat(host.get("sessiontimers").status()).isEqualTo(503);
    }
}
