package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DroppedNamesTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    @Test
    void aDroppedTimerAndARenamedStageShowAsOverdueWithTheWayOut() throws Exception {
        try (Host earlier = new Host(Host.builder(redis.properties())
                .run(
                        "--session-timer.namespace=dropped",
                        "--session-timer.timers.survey.timeout=0s",
                        "--session-timer.timers.unheard.stages[0].name=nudge",
                        "--session-timer.timers.unheard.stages[0].after=0s",
                        "--session-timer.timers.unheard.timeout="))) {
            earlier.timer("survey").start("a");
            earlier.timer("unheard").start("a");
        }

        try (Host host = new Host(Host.builder(redis.properties())
                .properties(Host.documented("access"))
                .run("--session-timer.namespace=dropped"))) {
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(host.metric("session_timer_overdue_seconds{timer=\"survey\"}"))
                            .isPositive());
            Host.Answer overview = host.get("sessiontimers");
            assertThat(overview.at("timers.survey.backlog")).isEqualTo(1);
            assertThat(overview.at("timers.survey.notes")).asString().contains("stored-as: survey");
            assertThat(overview.at("timers.unheard.notes")).asString().contains("stored-as: nudge");

            assertThat(host.post("sessiontimers/survey/session", Map.of("action", "stop", "sessionId", "a"))
                            .status())
                    .isEqualTo(204);

            assertThat(host.get("sessiontimers").body()).doesNotContain("survey");
        }
    }
}
