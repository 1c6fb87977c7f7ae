package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A backup or a report keeps a snapshot open, so the database keeps the rows that the outbox has deleted since. */
class LongSnapshotTest {

    private static final int DELETED_ROWS = 200_000;

    @Nested
    class OnPostgresql extends UnderASnapshot {
        OnPostgresql() {
            super(Database.POSTGRESQL);
        }
    }

    @Nested
    class OnMariadb extends UnderASnapshot {
        OnMariadb() {
            super(Database.MARIADB);
        }
    }

    @Nested
    @NeedsMysql
    class OnMysql extends UnderASnapshot {
        OnMysql() {
            super(Database.MYSQL);
        }
    }

    abstract static class UnderASnapshot {

        private final Database database;
        private final Shop.Site site;
        private final AtomicInteger polls = new AtomicInteger();

        UnderASnapshot(Database database) {
            this.database = database;
            this.site = Shop.Site.of(database, 1);
        }

        @Test
        void idlePollsStayCheapAndMissNoRow() throws SQLException {
            try (Connection report = new DriverManagerDataSource(site.url()).getConnection()) {
                try (Shop shop = open()) {
                    shop.commitAndLose("failed", change -> change.start("order"));
                    shop.jdbc.update("UPDATE session_timer_outbox SET version = 99");
                    report.setAutoCommit(false);
                    report.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                    new JdbcTemplate(new SingleConnectionDataSource(report, true))
                            .execute("SELECT COUNT(*) FROM session_timer_outbox");
                    writeAndDeleteRows(shop.jdbc);
                }
                long before = pagesRead();
                jdbc().execute("SELECT id, nonce FROM session_timer_outbox ORDER BY id LIMIT 500");
                long oneWalk = pagesRead() - before;

                try (Shop shop = open()) {
                    awaitPolls(shop, 3);
                    for (int i = 0; i < 60; i++) {
                        awaitPolls(shop, 1);
                        assertThat(shop.admin().status().failed()).isEqualTo(1);
                    }
                }
                assertThat((pagesRead() - before) / oneWalk)
                        .as("walks over the deleted rows, for 60 polls and 60 counts")
                        .isLessThan(30);

                assertThatNoRowIsMissed();
            }
        }

        private void assertThatNoRowIsMissed() {
            Thread committer = Thread.currentThread();
            try (Shop shop = open()) {
                shop.inTransaction(() -> {
                    shop.timers.change("late").start("order").applyInTransaction();
                    awaitPolls(shop, 5);
                    shop.database.tap = event -> {
                        if (event.contains(TappedDataSource.READ_ROWS) && committer.equals(Thread.currentThread())) {
                            throw new SQLException("Refused by the test");
                        }
                    };
                });
                shop.commit("new", change -> change.start("order"));
                shop.jdbc.update("UPDATE session_timer_outbox SET version = 1 WHERE version = 99");
                Wait.until("all three are applied", () -> shop.order.count() == 3);
                shop.awaitEmptyOutbox();
            }
        }

        private Shop open() {
            return site.open("store=memory", "outbox.poll-interval=10ms");
        }

        private void awaitPolls(Shop shop, int count) {
            shop.database.tap = event -> polls.addAndGet(event.contains("id > ? ORDER BY id") ? 1 : 0);
            int target = polls.get() + count;
            Wait.until("the relay has polled", () -> polls.get() >= target);
        }

        private void writeAndDeleteRows(JdbcTemplate jdbc) {
            String numbers = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500)";
            jdbc.update(
                    "INSERT INTO session_timer_outbox (nonce, namespace, session_key, session_id, called_at, version, steps) "
                            + numbers + " SELECT 0, '', a.i * 500 + b.i, '', 0, 1, '' FROM n a, n b WHERE a.i <= "
                            + DELETED_ROWS / 500);
            jdbc.update("DELETE FROM session_timer_outbox WHERE namespace = ''");
        }

        private long pagesRead() {
            if (database != Database.POSTGRESQL) {
                return jdbc().queryForObject(
                                "SHOW GLOBAL STATUS LIKE 'Innodb_buffer_pool_read_requests'",
                                (row, number) -> row.getLong(2));
            }
            // A connection has reported its statistics by the time it ends. The report's stays.
            String connections = "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()";
            Wait.until("the other connections have ended", () -> jdbc().queryForObject(connections, Long.class) == 2);
            return jdbc().queryForObject(
                            "SELECT heap_blks_hit + heap_blks_read + idx_blks_hit + idx_blks_read FROM pg_statio_user_tables"
                                    + " WHERE relname = 'session_timer_outbox'",
                            Long.class);
        }

        private JdbcTemplate jdbc() {
            return new JdbcTemplate(new DriverManagerDataSource(site.url()));
        }
    }
}
