package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.autoconfigure.SessionTimerMetricsAutoConfiguration;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.event.EventListener;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Redis comes back empty, or with older data. */
@FaultTest
class LossTest {

    private static final String OFTEN = "poll-interval=100ms";
    private static final String SELDOM = "poll-interval=1m";

    @Test
    void aFlushOfManyShardsIsOneLossOfEverythingInEachInstanceThoughNoneMakesACall() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with(OFTEN, "shards=4")) {
            Instance busy = service.start();
            Instance idle = service.startWithoutListener();
            busy.timers().start("a");

            redis.admin().flushall();

            assertThat(awaitLoss(busy)).isEmpty();
            assertThat(awaitLoss(idle)).isEmpty();
            await().during(Duration.ofSeconds(1)).until(() -> busy.losses.size() + idle.losses.size() == 2);
            assertThat(Logs.warningsAbout(service.namespace)).hasSize(2).allMatch(text -> text.contains("all changes"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"+info", "-info"})
    void anOlderSnapshotThatLacksOnlyAStopIsALossSinceItsLastChange(String right) {
        try (RedisServer redis = RedisServer.start("user default on nopass ~* &* +@all " + right);
                Service service = Service.on(redis).with(OFTEN)) {
            Instance instance = service.start();
            Instant beforeStart = Instant.now();
            instance.timers().start("a");
            Instant afterStart = Instant.now();
            redis.admin().save();
            instance.timers().stop("a");

            redis.restart();

            assertThat(awaitLoss(instance).orElseThrow()).isBetween(beforeStart, afterStart);
        }
    }

    @Test
    void restartsThatLoseNothingAreNoLoss() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with(OFTEN)) {
            Instance instance = service.start();
            instance.timers().start("a");
            redis.admin().save();
            instance.timers().stop("unknown");

            for (int restarts = 0; restarts < 2; restarts++) {
                redis.restart();
                assertThat(instance.connected().timers().status("a")).isPresent();
            }

            await().during(Duration.ofSeconds(1)).until(instance.losses::isEmpty);
        }
    }

    @Test
    void aLossIsNoticedThoughAnotherInstanceHasSinceMadeMoreWritesThanWereLost() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with(SELDOM);
                FaultProxy proxy = FaultProxy.to(redis);
                Service cutOff = Service.through(proxy).with(SELDOM, "namespace=" + service.namespace)) {
            Instance unaware = service.startWithoutListener().connected();
            Instance loser = cutOff.startWithoutListener().connected();
            redis.admin().save();
            loser.timers().start("lost");
            proxy.refuseConnections();

            redis.restart();
            IntStream.range(0, 5).forEach(n -> retrying(() -> unaware.timers().start("new" + n)));
            proxy.heal();
            loser.connected();

            assertThat(awaitLoss(loser)).isPresent();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFailoverIsALossOnlyIfTheReplicaLagged(boolean lags) {
        try (RedisServer primary = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof 127.0.0.1 " + primary.port());
                FaultProxy address = FaultProxy.to(primary);
                Service service = Service.through(address).with(OFTEN)) {
            Instance instance = service.start();
            instance.timers().start("early");
            await().until(() -> replica.admin().zscore(service.key("default:schedule"), "early") != null);
            if (lags) {
                Replicas.cutOff(primary, List.of(replica));
                instance.timers().start("late");
            }

            primary.kill();
            replica.admin().replicaofNoOne();
            address.redirectTo(replica);

            assertThat(instance.connected().timers().count()).isEqualTo(1);
            await().during(Duration.ofSeconds(1)).until(() -> instance.losses.size() == (lags ? 1 : 0));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"schedule", "records", "index", "attachments"})
    void aKeyThatIsEvictedIsALossThoughAStartMakesItAgain(String kind) {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with(OFTEN)) {
            Instance instance = service.start();
            instance.timers().start("a");

            assertThat(redis.admin().del(service.key("default:" + kind))).isOne();
            instance.timers().start("b", StartOptions.defaults().group("g"));

            assertThat(awaitLoss(instance)).isEmpty();
        }
    }

    @Test
    void aLossIsCountedOnceAndPublishedAgainIfItsListenerThrows() {
        List<TimersLostEvent> heard = new CopyOnWriteArrayList<>();
        MeterRegistry meters = new SimpleMeterRegistry();
        try (RedisServer redis = RedisServer.start()) {
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(
                            SessionTimerAutoConfiguration.class, SessionTimerMetricsAutoConfiguration.class))
                    .withPropertyValues(
                            "session-timer.namespace=counted",
                            "session-timer." + OFTEN,
                            "session-timer.command-timeout=20s")
                    .withBean(MeterRegistry.class, () -> meters)
                    .withBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(redis.host(), redis.port()))
                    .withBean(FailsOnce.class, () -> new FailsOnce(heard))
                    .run(context -> {
                        Counter losses = meters.get("session.timer.losses").counter();
                        assertThat(losses.count()).isZero();

                        redis.admin().flushall();

                        await().until(() -> heard.size() == 2);
                        assertThat(losses.count()).isOne();
                    });
        }
    }

    record FailsOnce(List<TimersLostEvent> heard) {
        @EventListener
        void on(TimersLostEvent event) {
            heard.add(event);
            if (heard.size() == 1) {
                throw new IllegalStateException("The database is away");
            }
        }
    }

    private static Optional<Instant> awaitLoss(Instance instance) {
        await().until(() -> !instance.losses.isEmpty());
        TimersLostEvent loss = instance.losses.get(0);
        return loss.since();
    }
}
