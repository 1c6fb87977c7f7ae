package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A committed change wins over a claim, on both stores. No relay helps here. */
class ClaimsTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    @ParameterizedTest
    @CsvSource({"redis, order", "memory, order", "redis, ordered", "memory, ordered"})
    void waitingChangesAreAppliedToTheTimerAsItWasBeforeItsClaim(String store, String name) {
        try (Shop shop = Shop.Site.of(Database.H2, redis.port()).open(Shop.NO_RELAY, "store=" + store)) {
            SessionTimer timer = shop.timers.timer(name);
            SessionTimerAdmin admin = shop.context.getBean(SessionTimerAdmin.class);
            admin.suspendDelivery(name);
            List.of("stopped", "paused", "moved", "kept", "last").forEach(id -> timer.start(id, Duration.ZERO));
            shop.commitAndLose("stopped", change -> change.stop(name));
            shop.commitAndLose("paused", change -> change.pause(name));
            shop.commitAndLose(
                    "moved", change -> change.reschedule(name, defaults().timeout(ofHours(1))));
            shop.commitAndLose("kept", change -> change.start(name));
            shop.database.heal();
            admin.resumeDelivery(name);

            shop.awaitTimeouts(2);
            shop.awaitEmptyOutbox();
            assertThat(shop.timeouts)
                    .extracting(SessionTimeoutEvent::sessionId)
                    .containsExactlyInAnyOrder("kept", "last");
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::attempt).containsOnly(1);
            assertThat(timer.status("stopped")).isEmpty();
            assertThat(timer.status("paused").orElseThrow().state()).isEqualTo(TimerStatus.State.PAUSED);
            assertThat(timer.status("moved").orElseThrow().remaining()).isGreaterThan(ofMinutes(59));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "memory"})
    void aStopThatIsAppliedAndDeletedBetweenTheClaimAndItsQueryStillWins(String store) throws Exception {
        try (Shop shop = Shop.Site.of(Database.H2, redis.port()).open(Shop.NO_RELAY, "store=" + store, "lease=1m")) {
            CountDownLatch claimed = new CountDownLatch(1);
            CountDownLatch goOn = new CountDownLatch(1);
            shop.database.tap = event -> {
                if (event.contains(TappedDataSource.READ_ROWS)
                        && Thread.currentThread().getName().contains("claims")) {
                    claimed.countDown();
                    goOn.await();
                }
            };
            shop.order.start("paid", Duration.ZERO);
            claimed.await();
            shop.commit("paid", change -> change.stop("order"));
            shop.awaitEmptyOutbox();
            goOn.countDown();

            shop.order.start("unpaid", Duration.ZERO);
            shop.awaitTimeouts(1);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).containsExactly("unpaid");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "memory"})
    void aDirectCallBetweenTheClaimAndItsQueryFindsTheTimerStillWaiting(String store) {
        try (Shop shop = Shop.Site.of(Database.H2, redis.port()).open(Shop.NO_RELAY, "store=" + store, "lease=5m")) {
            SessionTimerAdmin admin = shop.context.getBean(SessionTimerAdmin.class);
            CountDownLatch goOn = new CountDownLatch(1);
            shop.database.tap = event -> goOn.await();
            List<String> ids = List.of("started", "numbered", "stopped", "paused");
            admin.suspendDelivery("order");
            ids.forEach(id -> shop.order.start(id, Duration.ZERO));
            admin.resumeDelivery("order");
            Wait.until(
                    "they are claimed",
                    () -> ids.stream()
                            .allMatch(id -> shop.order.status(id).orElseThrow().state() == TimerStatus.State.FIRING));

            // A start that replaced the claim would lose a timeout that no handler has had.
            assertThat(shop.order.start("started")).isEqualTo(StartResult.ALREADY_RUNNING);
            assertThat(shop.order.start("numbered", defaults().sequence(1))).isEqualTo(StartResult.ALREADY_RUNNING);
            assertThat(shop.order.stop("stopped")).isEqualTo(StopResult.STOPPED);
            assertThat(shop.order.pause("paused")).isTrue();
            assertThat(shop.order.status("started").orElseThrow().state())
                    .as("a call that changes nothing leaves the claim, or a busy session would never fire")
                    .isEqualTo(TimerStatus.State.FIRING);
            goOn.countDown();

            shop.awaitTimeouts(2);
            assertThat(shop.timeouts)
                    .extracting(SessionTimeoutEvent::sessionId)
                    .containsExactlyInAnyOrder("started", "numbered");
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::attempt).containsOnly(1);
        }
    }

    @Test
    void oneQueryCoversAClaimedBatch() {
        try (Shop shop = Shop.Site.of(Database.H2, redis.port()).open(Shop.NO_RELAY)) {
            SessionTimerAdmin admin = shop.context.getBean(SessionTimerAdmin.class);
            admin.suspendDelivery("order");
            IntStream.range(0, 2000)
                    .mapToObj(n ->
                            shop.order.async().start("s" + n, Duration.ZERO).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);
            AtomicInteger queries = new AtomicInteger();
            shop.database.tap = event -> queries.addAndGet(event.contains("SELECT") ? 1 : 0);
            admin.resumeDelivery("order");
            shop.awaitTimeouts(2000);
            assertThat(queries).hasValueBetween(1, 400);
        }
    }
}
