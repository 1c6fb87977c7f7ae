package io.github.sessiontimer.outbox;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.testing.FaultProxy;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Trap;
import io.github.sessiontimer.testing.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Redis or the database goes away, or a relay stalls. */
class OutagesTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    @Test
    void commitsGoOnWhileRedisHangsAndTwoRelaysThenApplyEachOnce() {
        try (RedisServer server = RedisServer.start()) {
            Shop.Site site = Shop.Site.of(Database.POSTGRESQL, server.port());
            try (Shop one = site.open("command-timeout=2s");
                    Shop two = site.open("command-timeout=2s")) {
                server.freeze();
                // At a command timeout each, these would take 20 minutes.
                CompletableFuture.runAsync(() -> IntStream.range(0, 600)
                                .forEach(n -> one.commit("s" + n, change -> change.start("order", Duration.ZERO))))
                        .orTimeout(1, TimeUnit.MINUTES)
                        .join();
                assertThat(one.admin().status().pending()).isEqualTo(600);
                assertThat(one.admin().status().age()).isPositive();

                server.thaw();
                one.awaitEmptyOutbox();
                Wait.until("all have fired", () -> one.timeouts.size() + two.timeouts.size() >= 600);
                assertThat(Stream.concat(one.timeouts.stream(), two.timeouts.stream())
                                .map(SessionTimeoutEvent::sessionId))
                        .hasSize(600)
                        .doesNotHaveDuplicates();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClaimThatIsLostBeforeOrAfterItsAdmissionDoesNotWaitForItsLease(boolean admitted) {
        try (RedisServer server = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(server);
                Shop shop = Shop.Site.of(Database.H2, proxy.port()).open("lease=10m")) {
            // With the scripts cached, a request that the trap catches is one that runs.
            shop.order.start("first", Duration.ZERO);
            shop.awaitTimeouts(1);

            Trap trap = admitted ? proxy.resetAfterRequest("CONFIRM") : proxy.resetAtReply("stranded");
            shop.order.start("stranded", Duration.ZERO);

            shop.awaitTimeouts(2);
            assertThat(trap.isSprung()).isTrue();
            assertThat(shop.timeouts.get(1).attempt()).isEqualTo(1);
        }
    }

    @Test
    void aFullRedisKeepsStartsWaitingAndTakesStops() {
        try (RedisServer server = RedisServer.start();
                Shop shop = Shop.Site.of(Database.H2, server.port()).open()) {
            shop.order.start("paid");
            server.admin().configSet("maxmemory", "1");
            shop.commit("new", change -> change.start("order"));
            shop.commit("paid", change -> change.stop("order"));
            assertThat(shop.order.status("paid")).isEmpty();
            assertThat(shop.order.status("new")).isEmpty();

            server.admin().configSet("maxmemory", "0");
            shop.awaitEmptyOutbox();
            assertThat(shop.order.status("new")).isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void timeoutsWaitForTheDatabaseAndUseNoAttempt(Database database) {
        try (Shop shop = Shop.Site.of(database, redis.port()).open("lease=3s", "retry.max-attempts=1")) {
            shop.order.start("paid");
            shop.commitAndLose("paid", change -> change.stop("order"));
            database.server().crash();
            try {
                shop.database.heal();
                shop.order.fireNow("paid");
                shop.order.start("unpaid", Duration.ZERO);
                await().during(ofSeconds(4)).atMost(ofMinutes(1)).until(shop.timeouts::isEmpty);
            } finally {
                database.server().restart();
            }
            shop.awaitTimeouts(1);
            shop.awaitEmptyOutbox();
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).containsExactly("unpaid");
            assertThat(shop.timeouts.get(0).attempt()).isEqualTo(1);
        }
    }

    @Test
    void aRelayThatStallsUntilTheMarkIsGoneDoesNotApplyItsCopyOfTheRow() throws Exception {
        Shop.Site site = Shop.Site.of(Database.H2, redis.port());
        try (Shop stalling = site.open()) {
            CountDownLatch hasRead = new CountDownLatch(1);
            CountDownLatch goOn = new CountDownLatch(1);
            CountDownLatch nextPass = new CountDownLatch(1);
            AtomicBoolean reading = new AtomicBoolean();
            stalling.commitAndLose("s", change -> change.start("order"));
            stalling.database.tap = event -> {
                if (!Thread.currentThread().getName().contains("relay")) {
                    return;
                }
                if (goOn.getCount() == 0) {
                    nextPass.countDown();
                } else if (event.contains(TappedDataSource.READ_ROWS)) {
                    reading.set(true);
                } else if (reading.get() && event.equals(TappedDataSource.CLOSE)) {
                    hasRead.countDown();
                    goOn.await();
                }
            };
            hasRead.await();
            try (Shop other = site.open()) {
                other.awaitEmptyOutbox();
                assertThat(other.order.stop("s")).isEqualTo(StopResult.STOPPED);
                Wait.until(
                        "only the placeholder is left",
                        ofMinutes(1),
                        () -> redis.admin().zcard(site.markEnds()) == 1);
                goOn.countDown();
                nextPass.await();
                assertThat(other.order.status("s")).isEmpty();
            }
        }
    }

    @Test
    void aBacklogPassesFromARelayThatStopsInItsTurnToAnother() throws Exception {
        Shop.Site site = Shop.Site.of(Database.H2, redis.port());
        try (Shop dying = site.open()) {
            CountDownLatch hasTheTurn = new CountDownLatch(1);
            Thread committer = Thread.currentThread();
            dying.database.tap = event -> {
                if (event.contains(TappedDataSource.READ_ROWS) && committer.equals(Thread.currentThread())) {
                    throw new SQLException("Refused by the test");
                } else if (event.contains(TappedDataSource.READ_ROWS)) {
                    hasTheTurn.countDown();
                    new CountDownLatch(1).await();
                }
            };
            dying.inTransaction(() -> IntStream.range(0, 1200)
                    .forEach(n -> dying.timers.change("s" + n).start("order").applyInTransaction()));
            hasTheTurn.await();

            try (Shop other = site.open()) {
                other.awaitEmptyOutbox();
                assertThat(other.context.getBean(SessionTimerAdmin.class).count(TimerQuery.of("order")))
                        .isEqualTo(1200);
            }
        }
    }

    @Test
    void aServiceWithAnotherDatabaseLeavesTheseMarksAlone() {
        Shop.Site site = Shop.Site.of(Database.H2, redis.port());
        try (Shop shop = site.open();
                Shop other = new Shop.Site(Database.H2.newUrl(), redis.port(), site.namespace()).open()) {
            shop.database.refuse(TappedDataSource.DELETE);
            shop.commit("s", change -> change.start("order"));
            AtomicInteger passes = new AtomicInteger();
            other.database.tap = event -> passes.addAndGet(event.contains("id > ?") ? 1 : 0);
            Wait.until("the other has swept its marks", () -> passes.get() > 12);
            assertThat(redis.admin()
                            .zrangeWithScores(site.markEnds(), 0, 0)
                            .get(0)
                            .getScore())
                    .isBetween(8e15, 9e15);
        }
    }
}
