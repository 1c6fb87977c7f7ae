package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.testing.JavaProcess;
import io.github.sessiontimer.testing.LongRun;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real JVM is killed at each point of a change's way. */
class KillTest {

    enum Point {
        BEFORE_COMMIT,
        AFTER_COMMIT,
        AFTER_THE_WRITE_TO_REDIS,
        BEFORE_THE_DELETION
    }

    enum Away {
        NOTHING,
        REDIS,
        DATABASE
    }

    /** Commits one start, and stands still at the point. It neither relays nor delivers. */
    static final class Victim {

        public static void main(String[] arguments) throws InterruptedException {
            Point point = Point.valueOf(arguments[3]);
            Shop shop = new Shop.Site(arguments[0], Integer.parseInt(arguments[1]), arguments[2])
                    .open(Shop.NO_RELAY, "deliver=false");
            Thread committer = Thread.currentThread();
            shop.database.tap = event -> {
                boolean commits = committer.equals(Thread.currentThread());
                boolean reached = switch (point) {
                    case BEFORE_COMMIT -> event.equals(TappedDataSource.BEFORE_COMMIT);
                    case AFTER_COMMIT -> event.equals(TappedDataSource.AFTER_COMMIT);
                    case AFTER_THE_WRITE_TO_REDIS -> commits && event.equals(TappedDataSource.CLOSE);
                    case BEFORE_THE_DELETION -> event.contains(TappedDataSource.DELETE);
                };
                if (reached) {
                    System.out.println("At the point");
                }
                boolean cleans = Thread.currentThread().getName().contains("cleaner");
                if (reached || !(commits || (cleans && point == Point.BEFORE_THE_DELETION))) {
                    new CountDownLatch(1).await();
                }
            };
            shop.commit("order-1", change -> change.start("order", Duration.ZERO));
            // The thread that deletes rows does not keep the JVM alive.
            new CountDownLatch(1).await();
        }
    }

    @LongRun
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, BEFORE_COMMIT, REDIS",
        "POSTGRESQL, BEFORE_THE_DELETION, NOTHING",
        "POSTGRESQL, BEFORE_THE_DELETION, DATABASE",
        "MARIADB, BEFORE_COMMIT, DATABASE",
        "MARIADB, AFTER_COMMIT, NOTHING",
        "MARIADB, AFTER_THE_WRITE_TO_REDIS, REDIS"
    })
    void soTheyDoInTheOtherPairsOfAPointAndAnOutage(Database database, Point point, Away away) {
        twoOtherInstancesApplyWhatWasCommittedOnce(database, point, away);
    }

    /** Has every point, and every outage on each database. */
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, BEFORE_COMMIT, NOTHING",
        "POSTGRESQL, AFTER_COMMIT, REDIS",
        "POSTGRESQL, AFTER_THE_WRITE_TO_REDIS, DATABASE",
        "MARIADB, AFTER_COMMIT, DATABASE",
        "MARIADB, AFTER_THE_WRITE_TO_REDIS, NOTHING",
        "MARIADB, BEFORE_THE_DELETION, REDIS"
    })
    void twoOtherInstancesApplyWhatWasCommittedOnce(Database database, Point point, Away away) {
        try (RedisServer server = RedisServer.start(RedisServer.DURABLE)) {
            Shop.Site site = Shop.Site.of(database, server.port());
            try (JavaProcess victim = JavaProcess.of(Victim.class)
                    .arguments(site.url(), "" + site.redisPort(), site.namespace(), point.name())
                    .start()) {
                victim.awaitLine("At the point");
                victim.kill();
            }
            if (away == Away.DATABASE) {
                database.server().crash();
                database.server().restart();
            } else if (away == Away.REDIS) {
                server.kill();
            }
            // The timer is taken out by hand, so that it fires only if its row is applied again.
            boolean written = point.compareTo(Point.AFTER_THE_WRITE_TO_REDIS) >= 0;
            if (written && away != Away.REDIS) {
                assertThat(server.admin().zrem(site.key("order:schedule"), "order-1"))
                        .isEqualTo(1);
            }
            try (Shop one = site.open("command-timeout=2s");
                    Shop two = site.open("command-timeout=2s")) {
                if (away == Away.REDIS) {
                    assertThat(one.rows()).isEqualTo(point == Point.BEFORE_COMMIT ? 0 : 1);
                    server.restart();
                }
                one.awaitEmptyOutbox();
                one.commit("last", change -> change.start("order", Duration.ZERO));
                Supplier<List<String>> fired = () -> Stream.concat(one.timeouts.stream(), two.timeouts.stream())
                        .map(SessionTimeoutEvent::sessionId)
                        .toList();
                Wait.until(
                        "all has fired",
                        () -> fired.get().contains("last")
                                && one.order
                                        .status("order-1")
                                        .filter(status -> status.state() != TimerStatus.State.FIRED)
                                        .isEmpty());
                boolean fires = point == Point.AFTER_COMMIT || (written && away == Away.REDIS);
                assertThat(fired.get()).filteredOn("order-1"::equals).hasSize(fires ? 1 : 0);
            }
        }
    }
}
