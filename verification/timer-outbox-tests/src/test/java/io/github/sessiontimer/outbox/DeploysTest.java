package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A row names a timer that only another release of the application declares. */
class DeploysTest {

    private final RedisServer redis = RedisServer.start();
    private final Shop.Site site = Shop.Site.of(Database.H2, redis.port());

    @AfterEach
    void close() {
        redis.close();
    }

    @Test
    void aStartIsLeftToAnInstanceThatKnowsTheTimersSettings() {
        try (Shop newer = site.open(
                "timers.added.stages[0].name=remind",
                "timers.added.stages[0].after=1h",
                "timers.added.stages[1].name=close",
                "timers.added.stages[1].after=1h")) {
            newer.commitAndLose("s", change -> change.start("added", defaults().skipStage("remind")));

            try (Shop older = site.open()) {
                Wait.until(
                        "the older instance has met the row",
                        () -> older.rows() == 0 || !older.admin().failed(1).isEmpty());
                newer.database.heal();
                newer.awaitEmptyOutbox();
            }

            assertThat(newer.timers.timer("added").status("s").orElseThrow().stage())
                    .isEqualTo("close");
        }
    }

    @Test
    void aStopOfATimerThatHasBeenDroppedDoesNotHoldUpItsSession() {
        try (Shop before = site.open("timers.dropped.timeout=1h")) {
            before.commit("s", change -> change.stopAll().start("order"));
            before.awaitEmptyOutbox();
        }
        redis.admin().flushall();

        try (Shop after = site.open()) {
            Wait.until("it is restored", () -> after.order.status("s").isPresent());
            assertThat(after.admin().failed(1)).isEmpty();
        }
    }
}
