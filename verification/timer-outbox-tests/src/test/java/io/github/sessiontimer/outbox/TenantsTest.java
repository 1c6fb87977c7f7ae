package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.testing.DatabaseServer;
import io.github.sessiontimer.testing.Wait;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Hosts whose requests get another schema or database than a background thread. */
class TenantsTest {

    /** Inheritable, as in many hosts, so a thread that a request starts would keep its tenant. */
    private static final ThreadLocal<String> TENANT = new InheritableThreadLocal<>();

    private static final String IN_MEMORY = "store=memory";

    @Nested
    class OnPostgresql extends Tenants {
        OnPostgresql() {
            super(Database.POSTGRESQL);
        }

        @Test
        void aCopyOfTheDatabaseIsRefusedThoughItHasTheSameToken() {
            site.open(IN_MEMORY).close();
            String name = site.url().replaceAll(".*/|\\?.*", "");
            jdbc(database.newUrl()).execute("CREATE DATABASE copy_of_" + name + " TEMPLATE " + name);
            assertRefusedIn(site.url().replace("/" + name + "?", "/copy_of_" + name + "?"));
        }

        @Test
        void tablesFurtherAlongTheSearchPathAreFoundWithTheirRows() {
            try (Shop shop = site.open(IN_MEMORY)) {
                shop.commitAndLose("waiting", change -> change.start("order"));
                shop.jdbc.execute("CREATE SCHEMA app");
            }
            try (Shop shop =
                    new Shop.Site(site.url() + "&currentSchema=app,public", 1, site.namespace()).open(IN_MEMORY)) {
                Wait.until("it is applied", () -> shop.order.status("waiting").isPresent());
            }
        }
    }

    @Nested
    class OnMariadb extends Tenants {
        OnMariadb() {
            super(Database.MARIADB);
        }
    }

    @Nested
    @NeedsMysql
    class OnMysql extends Tenants {
        OnMysql() {
            super(Database.MYSQL);
        }
    }

    @Nested
    class OnH2 extends Tenants {
        OnH2() {
            super(Database.H2);
        }
    }

    abstract static class Tenants {

        final Database database;
        final Shop.Site site;

        /** On MariaDB and MySQL, the tests of a server share its schemas. */
        private final String schema;

        Tenants(Database database) {
            this.database = database;
            this.site = Shop.Site.of(database, 1);
            this.schema = "tenant_" + site.namespace().replace("-", "");
        }

        @AfterEach
        void leaveTenant() {
            TENANT.remove();
        }

        @Test
        void withASchemaForEachTenantAllRowsLandInOneTable() {
            // Migrations give each tenant the same tables.
            site.open(IN_MEMORY, "outbox.schema=" + schema).close();
            TENANT.set(schema);
            try (Shop shop = new Shop(site, 4, this::switchingSchemas, IN_MEMORY, Shop.NO_RELAY)) {
                shop.commit("paid", change -> change.start("order"));
                assertThat(shop.order.status("paid")).isPresent();
                shop.awaitEmptyOutbox();

                shop.commitAndLose("paid", change -> change.stop("order"));
                assertThat(shop.jdbc.queryForList("SELECT id FROM session_timer_outbox"))
                        .isEmpty();
                assertThat(shop.admin().status().pending()).isEqualTo(1);
                shop.database.heal();
                shop.order.fireNow("paid");
                shop.awaitEmptyOutbox();
                shop.order.start("unpaid", Duration.ZERO);
                shop.awaitTimeouts(1);
                assertThat(shop.timeouts)
                        .extracting(SessionTimeoutEvent::sessionId)
                        .containsExactly("unpaid");
            }
        }

        @Test
        void theNameOfTheSchemaStaysText() {
            String name = "a\"b`c'; ? $1 --" + schema.substring(0, 20);
            try (Shop shop = site.open(IN_MEMORY, "outbox.schema=" + name)) {
                shop.commit("s", change -> change.start("order"));
                assertThat(shop.order.status("s")).isPresent();
                Wait.until("the row is deleted", () -> shop.admin().status().pending() == 0);
                assertThat(shop.jdbc.queryForList(
                                "SELECT table_name FROM information_schema.tables WHERE LOWER(table_schema) = ?", name))
                        .hasSize(3);
            }
        }

        @Test
        void aSchemaWithoutTheTablesFailsStartUpAndIsNamed() {
            assertThatThrownBy(() -> site.open(IN_MEMORY, "outbox.schema=no_1", "outbox.initialize-schema=never"))
                    .rootCause()
                    .hasMessageMatching("(?is).*in the schema 'no_1' are missing.*session-timer.outbox.schema.*");
        }

        @Test
        void aTransactionInAnotherDatabaseIsRefusedAtTheCall() {
            try (DatabaseServer other = switch (database) {
                case MARIADB -> DatabaseServer.mariadb();
                case MYSQL -> DatabaseServer.mysql(Path.of(System.getenv(NeedsMysql.PROGRAM)));
                // Their databases cannot reach each other even on one server.
                case POSTGRESQL, H2 -> null;
            }) {
                String url = other == null
                        ? database.newUrl()
                        : site.url().replace(":" + database.server().port() + "/", ":" + other.port() + "/")
                                + "&createDatabaseIfNotExist=true";
                assertRefusedIn(url);

                new Shop.Site(url, 1, site.namespace()).open(IN_MEMORY).close();
                assertRefusedIn(url);
                assertThat(jdbc(url).queryForList("SELECT id FROM session_timer_outbox"))
                        .isEmpty();
            }
        }

        void assertRefusedIn(String url) {
            try (Shop shop = new Shop(site, 4, pool -> routing(pool, url), IN_MEMORY)) {
                TENANT.set("other");
                assertThatThrownBy(() -> shop.commit("refused", change -> change.start("order")))
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("leads to another database");
                assertThat(shop.admin().status().failed()).isZero();

                TENANT.remove();
                shop.commit("taken", change -> change.start("order"));
                assertThat(shop.order.status("taken")).isPresent();
                assertThat(shop.order.status("refused")).isEmpty();
            }
        }

        @Test
        void aRoutingDataSourceWithoutADefaultFailsStartUpAndSaysSo() {
            assertThatThrownBy(() -> new Shop(site, 1, pool -> routing(null, site.url()), IN_MEMORY))
                    .hasStackTraceContaining("Give a routing DataSource a default target");
        }

        @Test
        void callsGoOnAfterATestHasEmptiedAllTables() {
            try (Shop shop = site.open(IN_MEMORY)) {
                shop.jdbc.execute("TRUNCATE TABLE session_timer_outbox_identity");
                shop.commit("s", change -> change.start("order"));
                assertThat(shop.order.status("s")).isPresent();
            }
        }

        private DataSource switchingSchemas(DataSource pool) {
            return new DelegatingDataSource(pool) {
                @Override
                public Connection getConnection() throws SQLException {
                    Connection connection = super.getConnection();
                    String tenant = TENANT.get();
                    // A connection goes back to the pool as its last tenant left it.
                    if (tenant != null) {
                        try (var statement = connection.createStatement()) {
                            statement.execute(
                                    switch (database) {
                                        case POSTGRESQL -> "SET search_path TO " + tenant;
                                        case MARIADB, MYSQL -> "USE " + tenant;
                                        case H2 -> "SET SCHEMA " + tenant;
                                    });
                        }
                    }
                    return connection;
                }
            };
        }
    }

    private static DataSource routing(DataSource usual, String otherUrl) {
        AbstractRoutingDataSource routing = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return TENANT.get();
            }
        };
        routing.setDefaultTargetDataSource(usual);
        routing.setTargetDataSources(Map.of("other", new DriverManagerDataSource(otherUrl)));
        routing.afterPropertiesSet();
        return routing;
    }

    private static JdbcTemplate jdbc(String url) {
        return new JdbcTemplate(new DriverManagerDataSource(url));
    }
}
