package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.compatibility.Messages.Heard;
import io.github.sessiontimer.testing.RedisServer;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** This build starts timers with rules of their own, and only an instance of the release delivers them. */
class OwnRulesTest {

    private static final String TIMER = "staged";

    @EnableAutoConfiguration
    static class WithoutListeners {}

    @Test
    void theReleaseKeepsTheStoredDeadlineAndThenGoesOnByItsOwnStages() {
        Build.releaseJars();
        try (RedisServer redis = RedisServer.start();
                RemoteHost release = new RemoteHost(Build.RELEASE, redis, Map.of());
                ConfigurableApplicationContext thisBuild = startThisBuild(redis)) {
            release.awaitStart();
            SessionTimer timer = thisBuild.getBean(SessionTimerService.class).timer(TIMER);
            StartOptions later = defaults()
                    .stage("warn", ofHours(1))
                    .stage("close", ofHours(2))
                    .hours("always");
            timer.start(
                    "own", defaults().stage("close", ofHours(2)).hours("always").payload("kept"));
            timer.start("no-warning", defaults().skipStage("warn").stage("close", ZERO));
            timer.start("no-close", defaults().skipStage("close"));
            timer.start("rescheduled", later);
            timer.reschedule("rescheduled", ZERO);
            timer.start("paused", defaults().hours("always"));
            timer.pause("paused");
            timer.start("succeeded", later.sequence(4));
            timer.start(
                    "succeeded",
                    defaults()
                            .skipStage("warn")
                            .stage("close", ZERO)
                            .hours("always")
                            .sequence(6));
            timer.start("waiting", later);

            assertThat(release.resume(TIMER, "paused")).isTrue();
            assertThat(release.stop(TIMER, "succeeded", 5)).isEqualTo(StopResult.STALE);
            assertThat(release.status(TIMER, "waiting").dueAt())
                    .isEqualTo(timer.status("waiting").orElseThrow().dueAt());
            assertThat(release.pause(TIMER, "waiting")).isTrue();
            release.beginDelivery();

            for (String id : new String[] {"own", "no-close", "rescheduled", "paused"}) {
                assertThat(release.awaitHandled(TIMER, id))
                        .as(id)
                        .extracting(Heard::stage)
                        .containsExactly("warn", "close");
            }
            for (String id : new String[] {"no-warning", "succeeded"}) {
                assertThat(release.awaitHandled(TIMER, id))
                        .as(id)
                        .extracting(Heard::stage)
                        .containsExactly("close");
            }
            assertThat(release.heard(TIMER, "own")).extracting(Heard::payload).containsOnly("kept");
            assertThat(release.deadLetters(TIMER)).isEmpty();

            // The release has carried the fields along: the skip meets the stored `after` of the stage behind it.
            assertThat(timer.resume("waiting")).isTrue();
            assertThat(timer.reschedule("waiting", defaults().skipStage("warn")))
                    .isTrue();
            TimerStatus status = timer.status("waiting").orElseThrow();
            assertThat(status.stage()).isEqualTo("close");
            assertThat(status.remaining()).isBetween(ofHours(2).minusMinutes(5), ofHours(2));
        }
    }

    private static ConfigurableApplicationContext startThisBuild(RedisServer redis) {
        Map<String, Object> properties = new HashMap<>(redis.properties());
        properties.put("spring.config.name", "timer-host");
        properties.put("session-timer.timers.staged.stages-from", "start");
        properties.put("session-timer.business-hours.always.zone", "UTC");
        properties.put("session-timer.business-hours.always.open", "mon-sun 00:00-24:00");
        return new SpringApplicationBuilder(WithoutListeners.class)
                .properties(properties)
                .run();
    }
}
