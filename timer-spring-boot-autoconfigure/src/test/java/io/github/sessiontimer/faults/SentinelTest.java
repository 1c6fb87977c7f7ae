package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.KillArgs;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@FaultTest
@Tag("store")
class SentinelTest {

    @Test
    void withMinReplicasWhatReturnedSurvivesAFailover() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service = Service.on(redis).with("min-replicas=1", "command-timeout=2s", "lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            RedisServer primary = redis.primary();
            List<RedisServer> replicas = redis.replicas();

            Replicas.cutOff(primary, replicas);
            await().until(() -> traffic.failures().stream()
                    .anyMatch(failure -> failure.getMessage().contains("min-replicas")));
            primary.kill();
            Replicas.letBackIn(replicas);
            redis.awaitSuccessorOf(primary);

            traffic.awaitProgress();
            traffic.assertPromisesKept();
        }
    }

    @Test
    void aFrozenPrimaryIsLeftBehindEvenWithASentinelGone() {
        try (RedisSentinel redis = RedisSentinel.start("requirepass secret");
                Service service = Service.on(redis)
                        .with("spring.data.redis.database=3", "min-replicas=1", "command-timeout=2s", "lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            RedisServer primary = redis.primary();

            redis.sentinels().get(0).freeze();
            primary.freeze();
            RedisServer successor = redis.awaitSuccessorOf(primary);

            traffic.awaitProgress();
            traffic.assertPromisesKept();
            assertThat(successor.info("db3")).startsWith("keys=");
            assertThat(successor.info("db0")).isEmpty();
        }
    }

    /** Sentinel demotes the old primary some ten seconds after a manual failover, and what it took since is lost. */
    @Test
    void afterAManualFailoverCallsLeaveTheOldPrimaryBeforeItIsDemoted() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service = Service.on(redis).with("poll-interval=1m")) {
            SessionTimerService timers = service.start().connected().timers();
            RedisServer former = redis.primary();
            former.call("ACL", "SETUSER", "default", "-slaveof", "-replicaof");

            RedisServer successor = redis.failOver();

            await().until(() -> {
                // A call that is in flight when the instance leaves the old primary fails.
                retrying(() -> timers.start("chat"));
                return successor.admin().zscore(service.key("default:schedule"), "chat") != null;
            });
            timers.start("short", ofMillis(100));
            service.awaitTimeout("short");
            assertThat(former.info("role")).isEqualTo("master");
        }
    }

    @Test
    void aManualFailoverLosesNothingIfAllReplicasMustConfirm() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service = Service.on(redis).with("min-replicas=2", "command-timeout=2s", "lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            redis.failOver();
            redis.awaitHealthy();

            traffic.awaitProgress();
            traffic.assertPromisesKept();
        }
    }

    @Test
    void timersGoOnWhileNoSentinelAnswers() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().connected().timers();
            RedisServer primary = redis.primary();

            redis.sentinels().forEach(RedisServer::kill);
            primary.admin().clientKill(KillArgs.Builder.typeNormal());

            retrying(() -> timers.start("chat", ofMillis(100)));
            service.awaitTimeout("chat");
        }
    }

    @Test
    void aPrimaryNameThatNoSentinelKnowsIsNamedInTheError() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service =
                        Service.on(redis).with("spring.data.redis.sentinel.master=misspelt", "command-timeout=1s")) {
            SessionTimerService timers = service.start().timers();

            await().untilAsserted(() -> assertThatThrownBy(() -> timers.start("chat"))
                    .isInstanceOf(TimerStoreUnavailableException.class)
                    .hasMessageContaining("'misspelt'"));
        }
    }
}
