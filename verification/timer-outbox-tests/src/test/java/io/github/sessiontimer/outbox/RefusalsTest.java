package io.github.sessiontimer.outbox;

import static io.github.sessiontimer.StartOptions.defaults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerDataSource;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What is refused at the call or at start-up, and how. */
class RefusalsTest {

    private final ApplicationContextRunner host = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class))
            .withPropertyValues("session-timer.store=memory", "session-timer.outbox.enabled=true");

    @Test
    void aCallNeedsAWritableTransactionOnTheOutboxsDatabase() {
        try (Shop shop = Shop.Site.of(Database.H2, 1).open("store=memory")) {
            Runnable call = () -> shop.timers.change("s").start("order").applyInTransaction();
            assertThatThrownBy(call::run)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("@Transactional");

            TransactionTemplate readOnly = new TransactionTemplate(shop.transactions);
            readOnly.setReadOnly(true);
            assertThatThrownBy(() -> readOnly.executeWithoutResult(status -> call.run()))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("read-only");

            TransactionTemplate elsewhere = new TransactionTemplate(new JdbcTransactionManager(h2()));
            assertThatThrownBy(() -> elsewhere.executeWithoutResult(status -> {
                        shop.jdbc.execute("SELECT 1");
                        call.run();
                    }))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("@SessionTimerDataSource");

            shop.inTransaction(() -> {
                assertThatThrownBy(() -> shop.timers
                                .change("s")
                                .start("order", defaults().hours("mars"))
                                .applyInTransaction())
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining("mars");
                shop.timers.change("s").applyInTransaction();
                assertThat(shop.jdbc.queryForObject("SELECT COUNT(*) FROM session_timer_outbox", Long.class))
                        .isZero();
            });
        }
    }

    @Test
    void theOutboxNeedsOneDataSource() {
        host.run(context -> assertThat(context).getFailure().hasStackTraceContaining("has no DataSource"));
        host.withBean("one", DataSource.class, RefusalsTest::h2)
                .withBean("two", DataSource.class, RefusalsTest::h2)
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("Mark exactly one"));
    }

    @Test
    void theMarkedDataSourceGetsTheTable() {
        host.withBean("other", DataSource.class, RefusalsTest::h2, bean -> bean.setPrimary(true))
                .withUserConfiguration(Marked.class)
                .run(context -> assertThat(new JdbcTemplate(context.getBean("orders", DataSource.class))
                                .queryForList("SELECT id FROM session_timer_outbox"))
                        .isEmpty());
    }

    @Test
    void byDefaultNoTableIsCreatedOnAServer() {
        host.withBean(DataSource.class, () -> new DriverManagerDataSource(Database.POSTGRESQL.newUrl()))
                .run(context ->
                        assertThat(context).getFailure().hasStackTraceContaining("initialize-schema to always"));
    }

    @Configuration(proxyBeanMethods = false)
    static class Marked {

        @Bean
        @SessionTimerDataSource
        DataSource orders() {
            return h2();
        }
    }

    private static DataSource h2() {
        return new DriverManagerDataSource(Database.H2.newUrl());
    }
}
