package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.internal.config.SetupException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Servers and tables that cannot keep the promises are refused at start-up. */
class UnfitDatabasesTest {

    /** PostgreSQL stands in for them, with a function that hides its own version. */
    @ParameterizedTest
    @CsvSource({
        "8.0.11-TiDB-v8.5.0, TiDB",
        "PostgreSQL 15.2-YB-2.25.0.0-b0 on x86_64-pc-linux-gnu, YugabyteDB",
        "CockroachDB CCL v24.3.0, CockroachDB"
    })
    void aServerWhoseIdsNeedNotRiseIsRefused(String version, String product) {
        Shop.Site site = new Shop.Site(Database.POSTGRESQL.newUrl() + "&currentSchema=public,pg_catalog", 1, "shop");
        jdbc(site).execute("CREATE FUNCTION public.version() RETURNS text RETURN '" + version + "'");

        assertThatThrownBy(() -> site.open("store=memory"))
                .rootCause()
                .hasMessageContainingAll(product, "wrong order", "applyAfterCommit()");
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, ALTER id SET CACHE 20, caches ids",
        "POSTGRESQL, SET UNLOGGED, is unlogged",
        "MARIADB, ENGINE = MyISAM, has no transactions"
    })
    void anAlteredTableIsRefusedWithTheStatementThatMendsIt(Database database, String change, String problem) {
        Shop.Site site = Shop.Site.of(database, 1);
        site.open("store=memory").close();
        jdbc(site).execute("ALTER TABLE session_timer_outbox " + change);

        assertThatThrownBy(() -> site.open("store=memory"))
                .rootCause()
                .hasMessageContaining(problem)
                .isInstanceOfSatisfying(
                        SetupException.class,
                        refusal -> jdbc(site).execute(refusal.fix().replace("Run: ", "")));
        site.open("store=memory").close();
    }

    private static JdbcTemplate jdbc(Shop.Site site) {
        return new JdbcTemplate(new DriverManagerDataSource(site.url()));
    }
}
