package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.pause;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Faults that strike while a lane has several batches in flight. A lane that has not timed a round trip yet has its
 * widest window, so its first 16 calls for different sessions leave in a batch each.
 */
@FaultTest
@Tag("store")
class FullWindowTest {

    private static final int WINDOW = 16;
    private static final List<String> SESSIONS =
            IntStream.range(0, 3 * WINDOW).mapToObj(i -> "chat-" + i).toList();

    /** A start and then a stop, made without waiting. Each ends in its result, or in its exception. */
    private record Pair(String session, CompletableFuture<Object> start, CompletableFuture<Object> stop) {

        static Pair send(SessionTimerService timers, String session) {
            return new Pair(
                    session,
                    outcome(timers.async().start(session)),
                    outcome(timers.async().stop(session)));
        }

        List<Object> outcomes() {
            return List.of(start.join(), stop.join());
        }
    }

    private static CompletableFuture<Object> outcome(CompletionStage<?> call) {
        return call.toCompletableFuture().handle((result, failure) -> failure == null ? result : failure);
    }

    private static List<Pair> sendPairs(SessionTimerService timers) {
        return SESSIONS.stream().map(session -> Pair.send(timers, session)).toList();
    }

    private static void assertInOrder(List<Pair> pairs) {
        assertThat(pairs).map(Pair::outcomes).containsOnly(List.of(StartResult.STARTED, StopResult.STOPPED));
    }

    private static boolean isInDoubt(Object outcome) {
        return outcome instanceof TimerStoreUnavailableException failure && failure.mayHaveHappened();
    }

    /** Otherwise a held request would be an EVALSHA that Redis does not know, and could do no harm. */
    private static void cacheScripts(Service service) {
        service.startWithoutListener().timers().stop("other");
    }

    @Test
    void aStopNeverOvertakesItsStartWhileScriptsAreFlushedAgainAndAgain() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            proxy.delayReplies(ofMillis(3));

            List<Pair> pairs = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                if (i % 10 == 0) {
                    redis.admin().scriptFlush();
                }
                CompletableFuture<Object> start = outcome(timers.async().start("chat-" + i));
                pause(ofMillis(2));
                pairs.add(new Pair("chat-" + i, start, outcome(timers.async().stop("chat-" + i))));
            }

            assertInOrder(pairs);
            assertThat(redis.info("cmdstat_eval")).doesNotStartWith("calls=1,").isNotEmpty();
        }
    }

    @Test
    void anOrderedTimerKeepsTheOrderOfItsStartsWhileScriptsAreFlushed() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("ordered=true")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            proxy.delayReplies(ofMillis(3));

            List<String> sessions =
                    IntStream.range(0, 200).mapToObj(i -> "chat-" + i).toList();
            List<CompletableFuture<Object>> starts = new ArrayList<>();
            for (String session : sessions) {
                if (starts.size() % 10 == 0) {
                    redis.admin().scriptFlush();
                }
                starts.add(outcome(timers.async().start(session, Duration.ZERO)));
                pause(ofMillis(1));
            }

            assertThat(starts).map(CompletableFuture::join).containsOnly(StartResult.STARTED);
            assertThat(redis.admin().zrange(service.key("default:index"), 1, 200))
                    .as("the lane")
                    .map(member -> member.substring(member.lastIndexOf("chat-")))
                    .isEqualTo(sessions);
        }
    }

    @Test
    void afterAResetTheFenceStopsEveryBatchThatWasInFlight() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1m")) {
            cacheScripts(service);
            SessionTimerService timers = service.startWithoutListener().timers();
            Trap trap = proxy.holdRequest("chat-0");
            List<Pair> pairs = sendPairs(timers);
            trap.awaitSprung();

            trap.resetClient();

            assertThat(pairs.subList(0, WINDOW)).allSatisfy(pair -> {
                assertThat(pair.start().join()).matches(FullWindowTest::isInDoubt);
                assertThat(pair.stop().join()).isEqualTo(StopResult.NOT_FOUND);
            });
            assertInOrder(pairs.subList(WINDOW, pairs.size()));
            trap.release(); // Well within the time that the starts were given.
            assertThat(timers.count()).isZero();
        }
    }

    @Test
    void closingTheApplicationFencesEveryBatchThatIsInFlight() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("command-timeout=1m")) {
            cacheScripts(service);
            Instance instance = service.startWithoutListener();
            Trap trap = proxy.holdRequest("chat-0");
            List<Pair> pairs = sendPairs(instance.timers());
            trap.awaitSprung();

            instance.close();
            trap.release();

            assertThat(pairs).filteredOn(pair -> isInDoubt(pair.start().join())).hasSize(WINDOW);
            assertThat(service.startWithoutListener().timers().count()).isZero();
        }
    }

    @Test
    void aWholeWindowFollowsItsSlotAndKeepsItsOrder() {
        try (RedisCluster redis = RedisCluster.start(0, "cluster-node-timeout 60000");
                Service service = Service.on(redis).with("shards=1", "poll-interval=1m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            int slot = RedisCluster.slotOf("0-552");
            RedisServer source = redis.ownerOf(slot);
            await().until(() -> source.info("cmdstat_zcount").startsWith("calls=2,")); // The first look has been made.
            redis.migrate(
                    slot,
                    redis.primaries().stream()
                            .filter(other -> other != source)
                            .findFirst()
                            .orElseThrow());

            source.freeze();
            List<Pair> pairs = sendPairs(timers);
            source.thaw();

            assertInOrder(pairs);
            assertThat(Integer.parseInt(source.info("errorstat_MOVED").replace("count=", "")))
                    .isGreaterThanOrEqualTo(WINDOW);
        }
    }

    @Test
    void withMinReplicasOneBatchIsInFlightAndOneThatAFailoverLosesIsInDoubt() {
        try (RedisSentinel redis = RedisSentinel.start();
                Service service = Service.on(redis).with("min-replicas=1", "command-timeout=1m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            RedisServer primary = redis.primary();
            List<RedisServer> replicas = redis.replicas();
            Replicas.cutOff(primary, replicas);
            primary.freeze();
            List<Pair> pairs = sendPairs(timers);
            primary.thaw();
            await().until(() -> primary.admin().zcard(service.key("default:schedule")) > 1);
            assertThat(primary.admin().zrange(service.key("default:schedule"), 0, -1))
                    .containsExactly("chat-0", "");

            primary.kill();
            Replicas.letBackIn(replicas);
            redis.awaitSuccessorOf(primary);

            assertThat(pairs.get(0).start().join()).matches(FullWindowTest::isInDoubt);
            for (Pair pair : pairs) {
                // A stop that has returned holds, and it has found each start that had returned.
                if (pair.stop().join() instanceof StopResult stopped) {
                    assertThat(retrying(() -> timers.status(pair.session()))).isEmpty();
                    assertThat(pair.start().join() == StartResult.STARTED && stopped != StopResult.STOPPED)
                            .isFalse();
                }
            }
            assertThat(retrying(() -> timers.start("later"))).isIn(StartResult.STARTED, StartResult.ALREADY_RUNNING);
        }
    }
}
