package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.TimerEntry;
import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.testing.RedisExtension;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What works without the outbox works with it. */
class OtherFeaturesTest {

    @RegisterExtension
    static final RedisExtension redis = RedisExtension.shared();

    private final Shop.Site site = Shop.Site.of(Database.H2, redis.port());

    @ParameterizedTest
    @ValueSource(strings = {"redis", "memory"})
    void stagesInBusinessHoursFollowEachOther(String store) {
        try (Shop shop = site.open(
                "store=" + store,
                "business-hours.always.zone=UTC",
                "business-hours.always.open[0]=mon-sun 00:00-24:00")) {
            shop.commit("ticket", change -> change.start("sla", defaults().hours("always")));

            shop.awaitTimeouts(2);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::stage).containsExactly("remind", "breach");
        }
    }

    @ParameterizedTest
    @CsvSource({"redis, order", "memory, order", "redis, ordered", "memory, ordered"})
    void rowsThatUndoClaimsKeepListsAndHistoriesRight(String store, String name) {
        try (Shop shop =
                site.open(Shop.NO_RELAY, "store=" + store, "timers." + name + ".keep-history=1h", "keep-history=1h")) {
            SessionTimer timer = shop.timers.timer(name);
            SessionTimerAdmin admin = shop.context.getBean(SessionTimerAdmin.class);
            admin.suspendDelivery(name);
            List.of("stopped", "paused", "moved", "kept")
                    .forEach(id -> timer.start(id, defaults().group("old").timeout(Duration.ZERO)));
            shop.commitAndLose("stopped", change -> change.stop(name));
            shop.commitAndLose("paused", change -> change.pause(name));
            shop.commitAndLose(
                    "moved",
                    change -> change.reschedule(name, defaults().group("new").timeout(ofHours(1))));
            shop.commitAndLose("kept", change -> change.start(name));
            shop.database.heal();

            admin.resumeDelivery(name);
            Wait.until("the last is handled", () -> actions(admin, "kept").contains("handled"));

            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::group).containsExactly(Optional.of("old"));
            assertThat(actions(admin, "stopped")).containsExactly("started", "stopped");
            assertThat(admin.history("stopped").get(1).detail()).doesNotContain("handler");
            assertThat(actions(admin, "paused")).containsExactly("started", "paused");
            assertThat(actions(admin, "moved")).containsExactly("started", "rescheduled");
            assertThat(actions(admin, "kept")).containsExactly("started", "handled");
            TimerQuery all = TimerQuery.of(name);
            assertThat(listed(admin, all)).containsExactly("moved");
            assertThat(listed(admin, all.group("new"))).containsExactly("moved");
            assertThat(listed(admin, all.state(State.PAUSED).group("old"))).containsExactly("paused");
            assertThat(admin.count(all.group("old"))).isZero();
            assertThat(admin.count(all.state(State.FIRING).group("old"))).isZero();
            assertThat(admin.count(TimerQuery.of("default"))).as("marks").isZero();
        }
    }

    private static List<String> actions(SessionTimerAdmin admin, String sessionId) {
        return admin.history(sessionId).stream().map(TimerHistoryEntry::action).toList();
    }

    private static List<String> listed(SessionTimerAdmin admin, TimerQuery query) {
        return admin.list(query).entries().stream().map(TimerEntry::sessionId).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis", "memory"})
    void sessionsWhoseRowsCannotBeAppliedUseNoneOfTheRate(String store) {
        try (Shop shop = site.open("store=" + store, "timers.order.max-rate=0.001")) {
            shop.commitAndLose("stuck", change -> change.stop("order"));
            shop.jdbc.update("UPDATE session_timer_outbox SET version = 2");
            shop.database.heal();

            shop.order.start("stuck", Duration.ZERO);
            shop.order.start("sound", Duration.ZERO);

            shop.awaitTimeouts(1);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).containsExactly("sound");
        }
    }

    @Test
    void aRowThatIsSentAgainLeavesNoMarkerInAnAdoptedSet() {
        String oldSet = "old-" + site.namespace();
        try (Shop shop = site.open(Shop.NO_RELAY, "timers.order.adopt-from=" + oldSet)) {
            shop.database.refuse(TappedDataSource.DELETE);
            shop.commit("s", change -> change.start("order"));
            shop.order.stop("s");
            assertThat(redis.admin().zscore(oldSet, "s")).isNull();

            shop.commit("s", change -> change.start("default"));

            assertThat(redis.admin().zscore(oldSet, "s")).isNull();
        }
    }

    @Test
    void rowsThatWereAppliedBeforeAMoveAreNotAppliedAfterIt() throws Exception {
        List<String> ids = IntStream.range(0, 20).mapToObj(n -> "s" + n).toList();
        try (Shop before = site.open()) {
            before.commit("deleted", change -> change.start("order"));
            before.awaitEmptyOutbox();
            before.database.refuse(TappedDataSource.DELETE);
            ids.forEach(id -> before.commit(id, change -> change.start("order")));
            ids.forEach(before.order::stop);
        }

        try (Shop after = site.open("shards=4", "previous-shards=1", "timers.ordered.ordered=false")) {
            after.awaitEmptyOutbox();
            assertThat(listed(after.context.getBean(SessionTimerAdmin.class), TimerQuery.of("order")))
                    .containsExactly("deleted");
            Wait.until(
                    "every copy of a mark expires",
                    () -> redis.admin().keys("session-timer:" + site.namespace() + "*:of-4:outbox:mark-ends").stream()
                            .allMatch(key -> redis.admin().zcount(key, Shop.SCORES_OF_KEPT_MARKS) == 0));
        }
    }
}
