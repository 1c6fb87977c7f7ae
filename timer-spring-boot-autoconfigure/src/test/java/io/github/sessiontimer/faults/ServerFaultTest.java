package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@FaultTest
@Tag("store")
class ServerFaultTest {

    @Test
    void aRestartFromTheAppendOnlyFileLosesNothing() {
        try (RedisServer redis = RedisServer.start(RedisServer.DURABLE);
                Service service = Service.on(redis).with("lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            redis.restart();

            traffic.awaitProgress();
            traffic.assertPromisesKept();
        }
    }

    @Test
    void anInstanceThatStartsWhileRedisIsDownDeliversOnceItIsBack() {
        try (RedisServer redis = RedisServer.start(RedisServer.DURABLE);
                Service service = Service.on(redis)) {
            service.startWithoutListener().timers().start("chat", Duration.ZERO);
            redis.kill();

            SessionTimerService timers =
                    service.with("command-timeout=1s", "lease=2s").start().timers();
            assertThat(catchThrowableOfType(TimerStoreUnavailableException.class, () -> timers.start("refused")))
                    .returns(false, TimerStoreUnavailableException::mayHaveHappened);
            redis.restart();

            service.awaitTimeout("chat");
            assertThat(retrying(() -> timers.status("refused"))).isEmpty();
        }
    }

    @Test
    void callsAndDeliveryGoOnOnceRedisHasLoadedItsData() {
        // Twenty thousand commands take at least two seconds to load, and Redis answers after every thousand.
        try (RedisServer redis = RedisServer.start("appendonly yes", "appendfsync always", "key-load-delay 100");
                Service service = Service.on(redis).with("command-timeout=3m")) {
            Instance instance = service.start();
            instance.admin().suspendDelivery("default");
            instance.timers().start("before", Duration.ZERO);
            redis.call("EVAL", "for _ = 1, 20000 do redis.call('INCR', KEYS[1]) end return 0", 1, "filler");
            redis.restartWithoutWaitingForData();

            await().atMost(ofMinutes(3))
                    .ignoreException(TimerStoreUnavailableException.class)
                    .until(() -> instance.timers().start("meanwhile", Duration.ZERO) != null);

            assertThat(redis.info("errorstat_LOADING")).isNotEmpty();
            instance.admin().resumeDelivery("default");
            service.awaitTimeout("before");
            service.awaitTimeout("meanwhile");
        }
    }

    @Test
    void nobodyNoticesThatScriptsAreFlushed() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis);
                Traffic traffic = new Traffic(service, service.start())) {
            redis.admin().scriptFlush();

            traffic.awaitProgress();
            traffic.assertUndisturbed();
        }
    }

    @Test
    void aFlushIsReportedAndNewTimersWork() {
        CompletableFuture<Boolean> current = new CompletableFuture<>();
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start(event -> {
                        if (event.sessionId().equals("handled")) {
                            redis.admin().flushall();
                            current.complete(event.isCurrent());
                        }
                    })
                    .timers();
            timers.start("waiting");
            timers.start("handled", Duration.ZERO);
            assertThat(current).succeedsWithin(ofSeconds(45)).isEqualTo(false);

            assertThat(timers.stop("waiting")).isEqualTo(StopResult.NOT_FOUND);
            assertThat(timers.start("new", Duration.ZERO)).isEqualTo(StartResult.STARTED);
            service.awaitTimeout("new");
            await().untilAsserted(() -> assertThat(Logs.warningsAbout(service.namespace))
                    .singleElement()
                    .asString()
                    .contains("has lost"));
        }
    }

    /** As with a managed service, whose one address moves to the new primary while old connections stay open. */
    @Test
    void connectionsToAPrimaryThatBecameReadOnlyAreMadeAnew() {
        try (RedisServer first = RedisServer.start();
                RedisServer second = RedisServer.start("replicaof " + first.host() + " " + first.port());
                FaultProxy address = FaultProxy.to(first);
                Service service = Service.through(address);
                Traffic traffic = new Traffic(service, service.start())) {
            await().until(() -> first.info("slave0").contains("state=online"));

            first.call("FAILOVER");
            await().until(() -> !first.info("errorstat_READONLY").isEmpty()
                    || !first.info("errorstat_ERR").isEmpty());
            address.redirectTo(second);

            traffic.awaitProgress();
            traffic.assertUndisturbed();
        }
    }

    @Test
    void aServerThatRefusesEveryWriteIsNotFloodedWithConnections() {
        try (RedisServer redis = RedisServer.start();
                RedisServer primary = RedisServer.start();
                Service service = Service.on(redis).with("command-timeout=1m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            timers.start("before");
            redis.admin().replicaof(primary.host(), primary.port());
            long began = System.nanoTime();
            long before = Long.parseLong(redis.info("total_connections_received"));

            var start = timers.async().start("during");
            await().until(() -> redis.info("cmdstat_evalsha").matches("calls=\\d{3,},.*"));

            long opened = Long.parseLong(redis.info("total_connections_received")) - before;
            long quarterSeconds = Duration.ofNanos(System.nanoTime() - began).toMillis() / 250;
            assertThat(opened).isBetween(1L, quarterSeconds + 5);
            redis.admin().replicaofNoOne();
            assertThat(start.toCompletableFuture().join()).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void writesThatFailAreOneOutageThoughReadsSucceed() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis).with("min-replicas=9", "command-timeout=1s")) {
            SessionTimerService timers = service.start().timers();

            for (int i = 0; i < 4; i++) {
                String waits = redis.info("cmdstat_wait");
                await().until(() -> {
                    Waiting.failureOf(() -> timers.stop("chat"));
                    return !redis.info("cmdstat_wait").equals(waits);
                });
                assertThat(retrying(timers::count)).isZero();
            }

            // On a loaded machine, the outage may have begun with a slow connection, which this does not count.
            assertThat(Logs.warningsAbout("min-replicas asks 9")).hasSizeLessThan(2);
        }
    }

    @Test
    void aCallThatNoReplicaConfirmsFailsEvenIfItWroteNothing() {
        try (RedisServer redis = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + redis.host() + " " + redis.port());
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.with("min-replicas=1", "command-timeout=1s", "poll-interval=1m")
                    .startWithoutListener()
                    .timers();
            retrying(() -> timers.start("confirmed"));
            replica.freeze();
            service.with("min-replicas=0", "command-timeout=20s")
                    .startWithoutListener()
                    .timers()
                    .start("chat");

            // ALREADY_RUNNING would vouch for a timer that only the primary has.
            await().untilAsserted(() -> assertThat(
                            catchThrowableOfType(TimerStoreUnavailableException.class, () -> timers.start("chat")))
                    .hasMessageContaining("min-replicas")
                    .returns(true, TimerStoreUnavailableException::mayHaveHappened));
        }
    }
}
