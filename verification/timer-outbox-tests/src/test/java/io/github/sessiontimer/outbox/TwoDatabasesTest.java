package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A host with a second database, and a transaction manager for each. */
class TwoDatabasesTest {

    private final Shop.Site site = Shop.Site.of(Database.H2, 1);
    private final TransactionTemplate elsewhere =
            new TransactionTemplate(new JdbcTransactionManager(new DriverManagerDataSource(Database.H2.newUrl())));

    @Test
    void aChangeFollowsTheTransactionOfTheOutboxsDatabaseWhateverRunsWithinThat() {
        try (Shop shop = site.open("store=memory")) {
            shop.jdbc.execute("CREATE TABLE orders (id VARCHAR)");

            for (String id : new String[] {"rolled back", "committed"}) {
                new TransactionTemplate(shop.transactions).executeWithoutResult(outer -> {
                    shop.jdbc.update("INSERT INTO orders VALUES (?)", id);
                    elsewhere.executeWithoutResult(
                            inner -> shop.timers.change(id).start("order").applyInTransaction());
                    if (id.equals("rolled back")) {
                        outer.setRollbackOnly();
                    }
                });
            }

            assertThat(shop.jdbc.queryForList("SELECT id FROM orders", String.class))
                    .containsExactly("committed");
            shop.awaitEmptyOutbox();
            assertThat(shop.order.status("rolled back")).isEmpty();
            assertThat(shop.order.status("committed")).isPresent();
        }
    }

    @Test
    void aChangeThatCommitsWithinTheOtherDatabasesTransactionDoesNotWaitForAPoll() {
        try (Shop shop = site.open("store=memory", Shop.NO_RELAY)) {
            elsewhere.executeWithoutResult(outer -> {
                shop.commit("s", change -> change.start("order"));

                Wait.until("it is applied", () -> shop.order.status("s").isPresent());
            });
        }
    }

    @Test
    void aConnectionThatTakesNoPartInTheTransactionIsRefusedEvenWithoutAutoCommit() {
        try (Shop shop = site.open("store=memory")) {
            shop.database.setTargetDataSource(new DriverManagerDataSource(site.url()) {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection connection = super.getConnection();
                    connection.setAutoCommit(false);
                    return connection;
                }
            });

            assertThatThrownBy(() -> elsewhere.executeWithoutResult(status -> {
                        shop.jdbc.execute("SELECT 1");
                        shop.timers.change("s").start("order").applyInTransaction();
                    }))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("@SessionTimerDataSource");

            shop.commit("s", change -> change.start("order"));
            assertThat(shop.order.status("s")).isPresent();
        }
    }
}
