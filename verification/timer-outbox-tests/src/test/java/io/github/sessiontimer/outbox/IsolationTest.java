package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.sessiontimer.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A host whose connections are all SERIALIZABLE, and never commit by themselves. */
class IsolationTest {

    @Nested
    class OnPostgresql extends SerializableHost {
        OnPostgresql() {
            super(Database.POSTGRESQL);
        }

        @Test
        void theOutboxTakesNoLockThatCouldMakeATransactionAbort() throws SQLException {
            try (Shop shop = open(4);
                    Connection overlapping = new DriverManagerDataSource(site.url()).getConnection()) {
                // The locks of serializable reads stay while a transaction that overlaps them is open.
                JdbcTemplate observer = new JdbcTemplate(new SingleConnectionDataSource(overlapping, true));
                observer.execute("BEGIN ISOLATION LEVEL SERIALIZABLE; SELECT 1");
                shop.commit("s", change -> change.start("order"));
                shop.awaitEmptyOutbox();
                shop.admin().status();

                assertThat(observer.queryForList(
                                "SELECT relation::regclass::text FROM pg_locks WHERE mode = 'SIReadLock'"
                                        + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
                                String.class))
                        .as("only what nobody writes")
                        .isNotEmpty()
                        .allMatch(name -> name.startsWith("session_timer_outbox_identity"));
            }
        }
    }

    @Nested
    class OnMariadb extends SerializableHost {
        OnMariadb() {
            super(Database.MARIADB);
        }
    }

    @Nested
    @NeedsMysql
    class OnMysql extends SerializableHost {
        OnMysql() {
            super(Database.MYSQL);
        }
    }

    abstract static class SerializableHost {

        final Shop.Site site;

        SerializableHost(Database database) {
            this.site = Shop.Site.of(database, 1);
        }

        Shop open(int connections) {
            return new Shop(site, connections, SerializableHost::serializable, "store=memory");
        }

        private static DataSource serializable(HikariDataSource pool) {
            pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            pool.setAutoCommit(false);
            return pool;
        }

        @Test
        void noneOfManyConcurrentTransactionsAborts() throws Exception {
            ExecutorService threads = Executors.newFixedThreadPool(8);
            try (Shop shop = open(10)) {
                List<Callable<Boolean>> commits = IntStream.range(0, 800)
                        .<Callable<Boolean>>mapToObj(n -> () -> {
                            shop.commit("s" + n, change -> change.start("order"));
                            return shop.order.status("s" + n).isPresent();
                        })
                        .toList();
                for (Future<Boolean> appliedAtCommit : threads.invokeAll(commits)) {
                    assertThat(appliedAtCommit.get()).isTrue();
                }
                shop.awaitEmptyOutbox();
            } finally {
                threads.shutdownNow();
            }
        }

        @Test
        void noReadWaitsForTheRowOfAnOpenTransaction() {
            try (Shop shop = open(4)) {
                shop.inTransaction(() -> {
                    shop.timers.change("s").start("default").applyInTransaction();
                    CompletableFuture.runAsync(() -> shop.commit("s", change -> change.start("order")))
                            .orTimeout(20, TimeUnit.SECONDS)
                            .join();
                    assertThat(shop.order.status("s")).isPresent();
                });
            }
        }

        @Test
        void aReadThatFailsLeavesTheConnectionAsItWas() {
            try (Shop shop = open(1)) {
                shop.unpooled().execute("ALTER TABLE session_timer_outbox RENAME COLUMN error TO hidden");
                shop.commit("s", change -> change.start("order"));
                shop.inTransaction(() -> assertThat(shop.jdbc.queryForObject(
                                site.url().contains("postgresql")
                                        ? "SHOW transaction_isolation"
                                        : "SELECT @@" + (site.url().contains("mariadb") ? "tx" : "transaction")
                                                + "_isolation",
                                String.class))
                        .isEqualToIgnoringCase("serializable"));
                assertThat(shop.order.status("s")).isEmpty();

                shop.unpooled().execute("ALTER TABLE session_timer_outbox RENAME COLUMN hidden TO error");
                Wait.until("it is applied", () -> shop.order.status("s").isPresent());
            }
        }
    }
}
