package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.poll.Claim;
import io.github.sessiontimer.internal.store.poll.Poll;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.connection.RedisEndpoint;
import io.github.sessiontimer.internal.store.redis.shard.RedisStoreSettings;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis runs a poll, and the instance does not get its claims. Leases are longer than these tests wait. */
@FaultTest
class StrandedClaimsTest {

    private static final TimerDefinition UNORDERED = Definitions.timer("idle", "");

    @ParameterizedTest
    @ValueSource(strings = {"ordered=false", "ordered=true", "keep-history=1h"})
    void claimsWhoseReplyIsLostAreDeliveredAsFirstAttempts(String setting) {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with(setting, "lease=10m")) {
            Instance instance = service.start();
            instance.admin().suspendDelivery("default");
            List<String> sessions =
                    IntStream.range(0, 600).mapToObj(n -> "s" + n + ".").toList();
            sessions.stream()
                    .map(id ->
                            instance.timers().async().start(id, Duration.ZERO).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);

            Trap trap = proxy.resetAtReply("s400.");
            instance.admin().resumeDelivery("default");

            await().until(() -> service.sessionsHeard().containsAll(sessions));
            assertThat(trap.isSprung()).isTrue();
            assertThat(sessions)
                    .allSatisfy(id -> assertThat(service.heard(id))
                            .map(Service.Heard::attempt)
                            .containsExactly(1));
        }
    }

    @Test
    void aRetryWhoseClaimIsLostKeepsItsAttemptNumber() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("lease=10m", "retry.backoff=100ms")) {
            AtomicReference<Trap> trap = new AtomicReference<>();
            Instance instance = service.start(event -> {
                if (event.attempt() == 1) {
                    trap.set(proxy.resetAtReply("chat"));
                    throw new IllegalStateException("The first attempt fails on purpose");
                }
            });

            instance.timers().start("chat", Duration.ZERO);

            await().until(() -> service.heard("chat").size() == 2);
            assertThat(trap.get().isSprung()).isTrue();
            assertThat(service.heard("chat")).map(Service.Heard::attempt).containsExactly(1, 2);
        }
    }

    @Test
    void aDeliveryThatIsInItsHandlerIsNotReleasedWithThem() {
        try (RedisServer redis = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(redis);
                Service service = Service.through(proxy).with("lease=10m")) {
            CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
            SessionTimerService timers = service.start(event -> {
                        if (event.sessionId().equals("running")) {
                            mayEnd.join();
                        }
                    })
                    .timers();
            Trap trap = proxy.resetAtReply("stranded");
            // Claimed within moments of each other, so that the search reads both.
            timers.start("running", Duration.ofMillis(500));
            timers.start("stranded", Duration.ofMillis(510));

            service.awaitTimeout("stranded");
            service.awaitTimeout("running");
            mayEnd.complete(true);

            await().until(() -> retrying(timers::count) == 0);
            assertThat(trap.isSprung()).isTrue();
            assertThat(service.heard("running")).hasSize(1);
        }
    }

    @Test
    void aClaimIsFoundHoweverLongTheFailureTookToBeNoticed() {
        try (RedisServer redis = RedisServer.start();
                RedisTimerStore store = storeWith(redis, UNORDERED, "chat")) {
            Poll lost = poll(UNORDERED, "lost");
            assertThat(store.poll(lost).join().claims()).hasSize(1);
            Waiting.pause(Duration.ofMillis(100));

            store.releaseStranded(lost, Duration.ZERO);

            assertThat(awaitClaim(store, UNORDERED).attempt()).isOne();
        }
    }

    @Test
    void aPollThatReachesRedisAfterTheSearchIsReleasedToo() {
        try (RedisServer redis = RedisServer.start();
                RedisTimerStore store = storeWith(redis, UNORDERED, "chat")) {
            Poll late = poll(UNORDERED, "late");
            redis.admin().configResetstat();
            store.releaseStranded(late, Duration.ZERO);
            await().until(() -> !redis.info("cmdstat_zcount").isEmpty());

            assertThat(store.poll(late).join().claims()).hasSize(1);

            assertThat(awaitClaim(store, UNORDERED).attempt()).isOne();
        }
    }

    @Test
    void anOrderedTimerGoesOnAfterItsStrandedClaimIsStopped() {
        TimerDefinition ordered = Definitions.timer("idle", "ordered=true");
        try (RedisServer redis = RedisServer.start();
                RedisTimerStore store = storeWith(redis, ordered, "stopped", "next")) {
            Poll lost = poll(ordered, "lost");
            assertThat(store.poll(lost).join().claims()).hasSize(1);
            store.apply("stopped", new Command.Stop(ordered, OptionalLong.empty()))
                    .join();
            assertThat(store.poll(poll(ordered, "out of turn")).join().claims()).isEmpty();

            store.releaseStranded(lost, Duration.ZERO);

            assertThat(awaitClaim(store, ordered).lease().sessionId()).isEqualTo("next");
        }
    }

    @Test
    void claimsThatNoReplicaConfirmsAreDeliveredAsFirstAttemptsOnceOneDoes() {
        try (RedisServer redis = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + redis.host() + " " + redis.port());
                Service service = Service.on(redis).with("lease=10m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            service.with("min-replicas=1", "command-timeout=2s").start();
            timers.start("first", Duration.ZERO);
            service.awaitTimeout("first");
            await().until(() -> redis.admin().zscore(service.key("default:schedule"), "first") == null);
            await().until(() -> redis.info("blocked_clients").equals("0"));

            replica.freeze();
            timers.start("chat", Duration.ZERO);
            // The poll has claimed it, and is in WAIT. Then the claim is released.
            await().until(() -> !redis.info("blocked_clients").equals("0"));
            await().until(() -> redis.admin().zscore(service.key("default:schedule"), "chat") > 0);
            replica.thaw();

            assertThat(service.awaitTimeout("chat").attempt()).isEqualTo(1);
        }
    }

    private static RedisTimerStore storeWith(RedisServer redis, TimerDefinition timer, String... dueSessions) {
        RedisTimerStore store = new RedisTimerStore(
                RedisEndpoint.of(redis.uri()),
                new RedisStoreSettings("test", 1, Duration.ofSeconds(30), 0, List.of(timer)));
        for (String id : dueSessions) {
            store.apply(id, new Command.Start(timer, 0, false, false, false, OptionalLong.empty(), null))
                    .join();
        }
        return store;
    }

    private static Poll poll(TimerDefinition timer, String token) {
        return Polls.of(timer, 0, Set.of("timeout"), List.of(), 10, token, Duration.ofMinutes(10));
    }

    private static Claim awaitClaim(RedisTimerStore store, TimerDefinition timer) {
        return await().until(() -> store.poll(poll(timer, "next")).join().claims(), claims -> !claims.isEmpty())
                .get(0);
    }
}
