package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.RemoteHost.WAIT_LIMIT;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.testing.IndexAudit;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The release changes timers without touching their index. This build, which runs in the test's JVM, mends that. */
class SharedIndexTest {

    private static final TimerQuery PAUSED = TimerQuery.of("default").state(State.PAUSED);
    private static final StartOptions LATER = StartOptions.defaults().timeout(ofHours(2));
    private static final StartOptions OF_TENANT = LATER.group("tenant-7");

    /** It listens to nothing, so the release makes every delivery. */
    @EnableAutoConfiguration
    static class Operator {}

    @Test
    void theIndexComesToAgreeWithWhatTheReleaseDidAndNothingIsLeft() {
        Build.releaseJars();
        try (RedisServer redis = RedisServer.start();
                RemoteHost release = new RemoteHost(Build.RELEASE, redis, Map.of())) {
            release.awaitStart();
            release.start("default", "paused-before", LATER);
            release.pause("default", "paused-before");

            try (ConfigurableApplicationContext current = startThisBuild(redis)) {
                SessionTimerAdmin admin = current.getBean(SessionTimerAdmin.class);
                SessionTimerService timers = current.getBean(SessionTimerService.class);
                assertThat(ids(admin, PAUSED)).containsExactly("paused-before");

                List.of("paused", "resumed", "stopped", "restarted").forEach(id -> timers.start(id, OF_TENANT));
                timers.pause("resumed");
                release.pause("default", "paused");
                release.resume("default", "resumed");
                release.stop("default", "stopped");
                release.start("default", "restarted", LATER.restart());

                assertThat(ids(admin, PAUSED.group("tenant-7"))).containsExactly("paused");
                assertThat(ids(admin, TimerQuery.of("default").group("tenant-7")))
                        .containsExactly("resumed");
                assertThat(admin.count(PAUSED)).isEqualTo(2);

                // These are left to the release, as in a rollback.
                SessionTimer staged = timers.timer("staged");
                IntStream.range(0, 300).forEach(i -> staged.start("s" + i, OF_TENANT.timeout(Duration.ZERO)));
                staged.start("in-first-stage", OF_TENANT);
            }

            release.beginDelivery();
            release.await(
                    "both stages are handled", () -> release.heard("staged").size() == 600);
            release.await("they have ended", () -> release.count("staged") == 1);
            release.pause("staged", "in-first-stage");
            release.await(
                    "the release has swept their history",
                    () -> new StoredTimers(redis).members("staged", "ended").isEmpty());
            release.shutDown();
            assertThat(IndexAudit.differences(redis.admin(), "shared")).hasSizeGreaterThan(300);

            try (ConfigurableApplicationContext current = startThisBuild(redis)) {
                Wait.until(
                        "the index is mended, with nobody asking for a list",
                        WAIT_LIMIT,
                        () -> IndexAudit.differences(redis.admin(), "shared").isEmpty());

                assertThat(current.getBean(SessionTimerAdmin.class).stopGroup("tenant-7"))
                        .isEqualTo(3);
                List.of("paused-before", "restarted").forEach(current.getBean(SessionTimerService.class)::stop);
                StoredTimers stored = new StoredTimers(redis);
                for (String timer : List.of("default", "staged")) {
                    assertThat(stored.members(timer, "index")).isEmpty();
                    Wait.until(
                            "nothing is left of " + timer,
                            WAIT_LIMIT,
                            () -> stored.leftovers(timer).isEmpty());
                }
            }
        }
    }

    private static ConfigurableApplicationContext startThisBuild(RedisServer redis) {
        return new SpringApplicationBuilder(Operator.class)
                .properties(Map.<String, Object>copyOf(redis.properties()))
                .properties("spring.config.name=timer-host", "session-timer.keep-history=5s")
                .run("--session-timer.deliver=false");
    }

    private static List<String> ids(SessionTimerAdmin admin, TimerQuery query) {
        return admin.list(query).entries().stream().map(TimerEntry::sessionId).toList();
    }
}
