package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.failureOf;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The promises hold for a call that its own thread carries to Redis. */
@FaultTest
@Tag("store")
class ShortcutTest {

    private static final int LOG_LENGTH = 10_000;

    @Test
    void itSignsInAsTheOtherConnectionsDo() {
        try (RedisServer redis = startRedis("user timers on >secret ~* &* +@all");
                Service service = Service.on(redis)
                        .with(
                                "spring.data.redis.username=timers",
                                "spring.data.redis.password=secret",
                                "spring.data.redis.database=5",
                                "spring.data.redis.client-name=desk")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            String id = openShortcut(redis, timers);

            assertThat(timers.start("chat")).isEqualTo(StartResult.STARTED);

            assertThat(clients(redis, "id=" + id + " addr="))
                    .singleElement()
                    .asString()
                    .contains("cmd=evalsha", "user=timers", "db=5", "name=desk");
        }
    }

    @Test
    void aSocketThatRedisHasClosedCostsNoCall() {
        try (RedisServer redis = startRedis();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();

            redis.call("CLIENT", "KILL", "ID", openShortcut(redis, timers));

            assertThat(timers.start("chat")).isEqualTo(StartResult.STARTED);
        }
    }

    /** While one caller has the socket busy, the connection beside it is idle, and Redis's timeout may close that. */
    @Test
    void aCallOutlivesTheConnectionBesideIt() {
        try (RedisServer redis = startRedis();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("shards=2")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            String id = openShortcut(redis, timers);
            Trap trap = proxy.holdRequest("chat");
            CompletableFuture<StartResult> start = CompletableFuture.supplyAsync(() -> timers.start("chat"));
            trap.awaitSprung();

            clients(redis, "cmd=eval").stream()
                    .map(ShortcutTest::idOf)
                    .filter(other -> !other.equals(id))
                    .forEach(other -> redis.call("CLIENT", "KILL", "ID", other));
            // This session is in the other shard, so its call goes ahead, on a new connection.
            retrying(() -> timers.stop("elsewhere"));
            trap.release();

            assertThat(start).succeedsWithin(ofSeconds(45)).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void aLostScriptAndALargePayloadCostNoCall() {
        try (RedisServer redis = startRedis();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            openShortcut(redis, timers);

            redis.admin().scriptFlush();

            for (int size : List.of(1, 2000, 256 * 1024)) {
                assertThat(timers.start("chat", StartOptions.defaults().payload(new byte[size])))
                        .isEqualTo(StartResult.STARTED);
                assertThat(timers.stop("chat")).isEqualTo(StopResult.STOPPED);
            }
        }
    }

    @Test
    void anInterruptedCallerGetsItsResultAndKeepsItsInterrupt() {
        try (RedisServer redis = startRedis();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            openShortcut(redis, timers);

            Thread.currentThread().interrupt();
            StartResult result = timers.start("chat");

            assertThat(Thread.interrupted()).isTrue();
            assertThat(result).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void aStopWhoseReplyIsLostSaysSoAndIsNotSentAgain() {
        try (RedisServer redis = startRedis();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            timers.start("chat");
            openShortcut(redis, timers);

            proxy.resetAfterRequest("chat");

            assertInDoubt(() -> timers.stop("chat"));
            assertThat(timers.status("chat")).isEmpty();
        }
    }

    @Test
    void aStartThatTimedOutNeverTakesEffectAfterALaterStop() {
        try (RedisServer redis = startRedis();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=2s")) {
            SessionTimerService timers =
                    service.startWithoutListener().connected().timers();
            openShortcut(redis, timers);
            Trap trap = proxy.holdRequest("chat");
            long before = System.nanoTime();
            assertInDoubt(() -> timers.start("chat"));
            assertThat(Duration.ofNanos(System.nanoTime() - before)).isLessThan(ofSeconds(10));

            assertThat(retrying(() -> timers.stop("chat"))).isEqualTo(StopResult.NOT_FOUND);
            trap.release();

            assertThat(retrying(() -> timers.status("chat"))).isEmpty();
        }
    }

    @Test
    void closingTheApplicationEndsAWaitingCall() {
        try (RedisServer redis = startRedis();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=5m")) {
            Instance instance = service.startWithoutListener();
            SessionTimerService timers = instance.timers();
            openShortcut(redis, timers);
            Trap trap = proxy.holdRequest("chat");
            CompletableFuture<Void> call = CompletableFuture.runAsync(() -> assertInDoubt(() -> timers.start("chat")));
            trap.awaitSprung();

            instance.close();

            assertThat(call).succeedsWithin(ofSeconds(45));
        }
    }

    @Test
    void closingTheApplicationLeavesNoSocket() {
        try (RedisServer redis = startRedis();
                Service service = Service.on(redis)) {
            Instance instance = service.startWithoutListener();
            String id = openShortcut(redis, instance.timers());

            instance.close();

            await().untilAsserted(() ->
                    assertThat(clients(redis, "id=" + id + " addr=")).isEmpty());
        }
    }

    /** Returns the socket's client id, once it has carried a call. No other client that runs scripts sends a PING. */
    private static String openShortcut(RedisServer redis, SessionTimerService timers) {
        String client = await().until(
                        () -> {
                            retrying(() -> timers.stop("warm-up"));
                            return redis.admin().slowlogGet(LOG_LENGTH).stream()
                                    .map(entry -> (List<?>) entry)
                                    .filter(entry -> entry.get(3).equals(List.of("PING")))
                                    .flatMap(ping ->
                                            clients(redis, " addr=" + ping.get(4) + " ", "cmd=evalsha").stream())
                                    .toList();
                        },
                        found -> !found.isEmpty())
                .get(0);
        return idOf(client);
    }

    private static String idOf(String client) {
        return client.substring("id=".length(), client.indexOf(' '));
    }

    private static RedisServer startRedis(String... config) {
        List<String> lines = new ArrayList<>(List.of(config));
        lines.addAll(List.of("slowlog-log-slower-than 0", "slowlog-max-len " + LOG_LENGTH));
        return RedisServer.start(lines);
    }

    private static List<String> clients(RedisServer redis, String... traits) {
        return redis.admin()
                .clientList()
                .lines()
                .filter(client -> List.of(traits).stream().allMatch(client::contains))
                .toList();
    }

    private static void assertInDoubt(Runnable call) {
        assertThat(failureOf(call).mayHaveHappened()).isTrue();
    }
}
