package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Redis loses changes that the outbox had applied. */
class RestoreTest {

    private static final String KEPT_ROWS = "session_timer_outbox_applied";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "H2"})
    void whatAnOlderSnapshotLacksIsAppliedAgainByTwoInstancesAndNothingElseIs(Database database) {
        try (RedisServer redis = RedisServer.start()) {
            Shop.Site site = Shop.Site.of(database, redis.port());
            try (Shop one = site.open("shards=2", "timers.ordered.ordered=false");
                    Shop two = site.open("shards=2", "timers.ordered.ordered=false")) {
                one.commit("paid", change -> change.start("order"));
                one.commit("stopped directly", change -> change.start("order"));
                one.awaitEmptyOutbox();
                one.order.stop("stopped directly");
                redis.admin().save();
                two.commit("paid", change -> change.stop("order"));
                IntStream.range(0, 100).forEach(n -> one.commit("s" + n, change -> change.start("order")));
                Instant dueAt = dueAt(one, "s0");
                one.awaitEmptyOutbox();

                redis.restart();

                await().ignoreExceptions()
                        .atMost(ofMinutes(1))
                        .until(() -> one.order.count() == 100 && one.rows() == 0);
                assertThat(one.order.status("paid")).isEmpty();
                assertThat(one.order.status("stopped directly")).isEmpty();
                assertThat(dueAt(one, "s0")).isEqualTo(dueAt);
                Wait.until("each row is kept once", () -> one.keptRows() == 103);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "H2"})
    void anErasedSessionLeavesNoPayloadInItsRowsAndDoesNotComeBack(Database database) {
        try (RedisServer redis = RedisServer.start();
                Shop shop = Shop.Site.of(database, redis.port()).open()) {
            shop.commit("erased", change -> change.start("order", defaults().payload("secret")));
            redis.admin().save();
            shop.commit("erased", change -> change.start("default"));
            shop.commit("other", change -> change.start("order"));
            shop.awaitEmptyOutbox();
            shop.commitAndLose(
                    "erased", change -> change.start("ordered", defaults().payload("secret")));

            assertThat(shop.context.getBean(SessionTimerAdmin.class).erase("erased"))
                    .isTrue();
            shop.database.heal();
            shop.awaitEmptyOutbox();
            assertThat(shop.unpooled().queryForList("SELECT steps FROM " + KEPT_ROWS, byte[].class))
                    .hasSize(4)
                    .noneMatch(steps -> new String(steps, ISO_8859_1).contains("secret"));
            redis.restart();

            await().ignoreExceptions()
                    .atMost(ofMinutes(1))
                    .until(() -> shop.order.status("other").isPresent() && shop.rows() == 0);
            assertThat(Stream.of("order", "default", "ordered"))
                    .allMatch(timer -> shop.timers.timer(timer).status("erased").isEmpty());
        }
    }

    @Test
    void aStopThatWasLostWhileNoInstanceRanWinsOverItsOverdueTimer() {
        try (RedisServer redis = RedisServer.start()) {
            Shop.Site site = Shop.Site.of(Database.POSTGRESQL, redis.port());
            try (Shop before = site.open("deliver=false")) {
                before.commit("paid", change -> change.start("order", Duration.ZERO));
                redis.admin().save();
                before.commit("paid", change -> change.stop("order"));
                before.commit("unpaid", change -> change.start("order", Duration.ZERO));
                before.awaitEmptyOutbox();
            }
            redis.restart();

            try (Shop after = site.open()) {
                after.awaitTimeouts(1);
                after.awaitEmptyOutbox();
                assertThat(after.order.status("paid")).isEmpty();
                assertThat(after.timeouts)
                        .extracting(SessionTimeoutEvent::sessionId)
                        .containsExactly("unpaid");
            }
        }
    }

    @Test
    void neitherATimeoutNorANewCommitOvertakesTheRestore() {
        try (RedisServer redis = RedisServer.start();
                Shop shop = Shop.Site.of(Database.POSTGRESQL, redis.port()).open()) {
            shop.commit("paid", change -> change.start("order"));
            shop.awaitEmptyOutbox();
            shop.database.refuse(KEPT_ROWS);
            redis.admin().flushall();

            shop.commit("paid", change -> change.stop("order"));
            shop.order.start("direct", Duration.ZERO);
            await().during(ofSeconds(1)).until(shop.timeouts::isEmpty);
            shop.database.heal();

            shop.awaitTimeouts(1);
            Wait.until("both rows are applied", () -> shop.rows() == 0 && shop.keptRows() == 2);
            assertThat(shop.order.status("paid")).isEmpty();
        }
    }

    @Test
    void aRowThatTheSnapshotHasIsNotAppliedAgainThoughItWasKeptOnlyAfterLaterWrites() {
        try (RedisServer redis = RedisServer.start();
                Shop shop = Shop.Site.of(Database.POSTGRESQL, redis.port()).open()) {
            shop.database.refuse(TappedDataSource.DELETE);
            shop.commit("stopped directly", change -> change.start("order"));
            shop.order.stop("stopped directly");
            redis.admin().save();
            shop.commit("lost", change -> change.start("order"));
            shop.database.heal();
            shop.awaitEmptyOutbox();

            redis.restart();

            await().ignoreExceptions()
                    .atMost(ofMinutes(1))
                    .until(() -> shop.order.status("lost").isPresent());
            shop.awaitEmptyOutbox();
            assertThat(shop.order.status("stopped directly")).isEmpty();
        }
    }

    @Test
    void aTimerThatWasStartedAgainAfterItFiredComesBackWithItsSecondDeadline() {
        try (RedisServer redis = RedisServer.start();
                Shop shop = Shop.Site.of(Database.POSTGRESQL, redis.port()).open()) {
            shop.commit("chat", change -> change.start("order", Duration.ZERO));
            shop.awaitTimeouts(1);
            shop.commit("chat", change -> change.start("order"));
            Instant dueAt = dueAt(shop, "chat");
            shop.commit("chat", change -> change.start("order", ofMinutes(1)));
            shop.awaitEmptyOutbox();

            redis.admin().flushall();

            Wait.until("it is back", () -> shop.order.status("chat").isPresent() && shop.rows() == 0);
            assertThat(dueAt(shop, "chat")).isEqualTo(dueAt);
            assertThat(shop.timeouts).hasSize(1);
        }
    }

    @Test
    void aRestartThatLostNothingAppliesNothingAgain() {
        try (RedisServer redis = RedisServer.start(RedisServer.DURABLE)) {
            Shop.Site site = Shop.Site.of(Database.POSTGRESQL, redis.port());
            try (Shop before = site.open()) {
                before.commit("s", change -> change.start("order"));
                before.awaitEmptyOutbox();
                assertThat(before.order.stop("s")).isEqualTo(StopResult.STOPPED);
                Wait.until(
                        "the mark expires",
                        () -> redis.admin().zcount(site.markEnds(), Shop.SCORES_OF_KEPT_MARKS) == 0);
            }
            // As if its 15 s were over.
            redis.admin().hkeys(site.key("outbox:marks")).stream()
                    .filter(name -> !name.isEmpty())
                    .forEach(name -> redis.admin().hdel(site.key("outbox:marks"), name));
            redis.restart();

            try (Shop after = site.open()) {
                after.awaitEmptyOutbox();
                assertThat(after.order.status("s")).isEmpty();
                assertThat(after.keptRows()).isOne();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "H2"})
    void aKeptRowIsDeletedAfterTheRetention(Database database) {
        try (RedisServer redis = RedisServer.start()) {
            Shop.Site site = Shop.Site.of(database, redis.port());
            try (Shop shop = site.open()) {
                Stream.of("old", "young").forEach(id -> shop.commit(id, change -> change.start("order")));
                shop.awaitEmptyOutbox();
                String age = "UPDATE " + KEPT_ROWS + " SET applied_at = applied_at - ? WHERE session_id = ?";
                shop.unpooled().update(age, ofHours(2).toMillis(), "old".getBytes(ISO_8859_1));
                shop.unpooled().update(age, ofHours(1).toMillis(), "young".getBytes(ISO_8859_1));

                Wait.until("one is left", () -> shop.keptRows() == 1);
                assertThat(shop.unpooled().queryForList("SELECT session_id FROM " + KEPT_ROWS, byte[].class))
                        .containsExactly("young".getBytes(ISO_8859_1));
            }
        }
    }

    @Test
    void aKeptRowOutlastsItsRetentionWhileRedisIsAway() {
        try (RedisServer redis = RedisServer.start();
                Shop shop = Shop.Site.of(Database.H2, redis.port()).open("command-timeout=1s")) {
            shop.commit("s", change -> change.start("order"));
            shop.awaitEmptyOutbox();
            redis.kill();
            assertThatThrownBy(() -> shop.order.stop("other")).isInstanceOf(TimerStoreUnavailableException.class);

            shop.unpooled().update("UPDATE " + KEPT_ROWS + " SET applied_at = 0");
            await().during(ofSeconds(3)).until(() -> shop.keptRows() == 1);
            redis.restart();

            await().ignoreExceptions()
                    .atMost(ofMinutes(1))
                    .until(() -> shop.order.status("s").isPresent());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void theFirstTwoTablesWorkAloneAndGainTheThirdWithTheirRowsInPlace(Database database) {
        try (RedisServer redis = RedisServer.start()) {
            Shop.Site site = Shop.Site.of(database, redis.port());
            try (Shop shop = site.open("outbox.retention=0")) {
                shop.commit("not kept", change -> change.start("order"));
                shop.awaitEmptyOutbox();
                assertThat(shop.keptRows()).isZero();
                shop.unpooled().execute("DROP TABLE " + KEPT_ROWS);
            }
            try (Shop shop = site.open("outbox.initialize-schema=never")) {
                shop.commit("applied", change -> change.start("order"));
                shop.awaitEmptyOutbox();
                assertThat(shop.order.status("applied")).isPresent();
                shop.commitAndLose("waiting", change -> change.start("order"));
            }
            try (Shop shop = site.open()) {
                Wait.until("the waiting row is kept", () -> shop.keptRows() == 1);
                redis.admin().flushall();
                Wait.until("it is restored", () -> shop.order.status("waiting").isPresent());
            }
        }
    }

    private static Instant dueAt(Shop shop, String sessionId) {
        return shop.order.status(sessionId).orElseThrow().dueAt();
    }
}
