package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.Pgpool;
import io.github.sessiontimer.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** PostgreSQL with a replica that has the outbox's tables, and nothing that came after them. */
class ReplicaTest {

    private static DatabaseServer primary;
    private static DatabaseServer replica;
    private static String url;
    private static String replicaUrl;

    @BeforeAll
    static void start() {
        primary = DatabaseServer.postgres("fsync=off");
        url = primary.newDatabase();
        site(url).open("store=memory").close();
        replica = primary.newReplica();
        replicaUrl = url.replace(":" + primary.port() + "/", ":" + replica.port() + "/");
        JdbcTemplate onReplica = new JdbcTemplate(new DriverManagerDataSource(replicaUrl));
        onReplica.execute("SELECT pg_wal_replay_pause()");
        Wait.until(
                "the replica stands still",
                () -> "paused"
                        .equals(onReplica.queryForObject("SELECT pg_get_wal_replay_pause_state()", String.class)));
    }

    @AfterAll
    static void stop() {
        replica.close();
        primary.close();
    }

    private static Shop.Site site(String url) {
        return new Shop.Site(url, 1, "shop");
    }

    @Test
    @EnabledIf("io.github.sessiontimer.testing.Pgpool#isExpected")
    void behindPgpoolACommittedStopWins(@TempDir Path directory) throws IOException {
        try (Pgpool proxy = new Pgpool(directory, primary, replica);
                Shop shop = site(proxy.inFrontOf(url)).open("store=memory", Shop.NO_RELAY)) {
            List<String> paid = IntStream.range(0, 10).mapToObj(n -> "paid" + n).toList();
            paid.forEach(id -> shop.commit(id, change -> change.start("order")));
            assertThat(shop.order.count()).isEqualTo(10);
            Wait.until("the rows are deleted", () -> shop.admin().status().pending() == 0);

            paid.forEach(id -> shop.commitAndLose(id, change -> change.stop("order")));
            assertThat(shop.rows()).as("what a bare read sees").isZero();
            assertThat(shop.admin().status().pending()).isEqualTo(10);
            shop.database.heal();
            paid.forEach(shop.order::fireNow);
            Wait.until("the stops are applied", () -> shop.admin().status().pending() == 0);

            shop.order.start("unpaid", Duration.ZERO);
            shop.awaitTimeouts(1);
            assertThat(shop.timeouts).extracting(SessionTimeoutEvent::sessionId).containsExactly("unpaid");
        }
    }

    @Test
    void aReplicaItselfIsRefused() {
        assertThatThrownBy(() -> site(replicaUrl).open("store=memory")).hasStackTraceContaining("during recovery");
    }
}
