package io.github.sessiontimer.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.testing.JavaProcess;
import java.sql.Connection;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** When the outbox connects. */
class StartUpTest {

    private final ApplicationContextRunner host = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class))
            .withPropertyValues(
                    "session-timer.store=memory",
                    "session-timer.timeout=1h",
                    "session-timer.outbox.enabled=true",
                    "session-timer.outbox.initialize-schema=always");

    /** Ends the JVM with status 7 if anything asks for a connection. */
    static final class Unreachable extends DriverManagerDataSource {
        @Override
        public Connection getConnection() {
            Runtime.getRuntime().halt(7);
            throw new AssertionError();
        }
    }

    static final class TrainingRun {
        public static void main(String[] arguments) {
            SpringApplication application = new SpringApplication(Shop.Timers.class, Unreachable.class);
            application.run(
                    "--spring.main.web-application-type=none",
                    "--session-timer.store=memory",
                    "--session-timer.outbox.enabled=true");
        }
    }

    @Test
    void aRefreshForCdsOrACheckpointAsksForNoConnection() {
        try (JavaProcess run = JavaProcess.of(TrainingRun.class)
                .jvmOptions("-Dspring.context.exit=onRefresh")
                .start()) {
            assertThat(run.awaitExit()).as("%s", run).isZero();
        }
    }

    @Test
    void aStoppedContextHoldsNoConnectionAndCanBeRestoredOnAnotherDatabase() {
        try (Shop shop = Shop.Site.of(Database.POSTGRESQL, 1).open("store=memory")) {
            shop.commit("before", change -> change.start("order"));
            shop.context.stop();
            assertThat(shop.pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            assertThat(shop.rows()).isZero();

            shop.database.setTargetDataSource(new DriverManagerDataSource(Database.POSTGRESQL.newUrl()));
            shop.context.start();
            shop.commit("after", change -> change.start("order"));
            assertThat(shop.order.status("after")).isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aBeanCanCallWhileItIsBeingCreated(Database database) {
        host.withBean(DataSource.class, () -> new DriverManagerDataSource(database.newUrl()))
                .withUserConfiguration(EarlyCaller.class)
                .run(context -> assertThat(
                                context.getBean(SessionTimerService.class).status("early"))
                        .isPresent());
    }

    @Configuration(proxyBeanMethods = false)
    static class EarlyCaller {
        @Bean
        InitializingBean seed(SessionTimerService timers, DataSource dataSource) {
            return () -> new TransactionTemplate(new JdbcTransactionManager(dataSource))
                    .executeWithoutResult(
                            status -> timers.change("early").start("default").applyInTransaction());
        }
    }

    @Test
    void anOutboxThatWasOffWhenTheBeansWereChosenSaysSo() {
        switchedAfterTheConditions(false, true)
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("Ahead-of-time", "true for the build")
                        .hasMessageNotContaining("spring-jdbc"));
    }

    @Test
    void anOutboxThatWasOnWhenTheBeansWereChosenCanBeTurnedOff() {
        String url = Database.H2.newUrl();
        switchedAfterTheConditions(true, false)
                .withBean(DataSource.class, () -> new DriverManagerDataSource(url + ";IFEXISTS=TRUE"))
                .run(context -> assertThat(context).hasNotFailed().hasBean("sessionTimerOutbox"));
    }

    @Test
    void withoutSpringJdbcTheMessageNamesIt() {
        host.withClassLoader(new FilteredClassLoader(JdbcTemplate.class))
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("spring-jdbc is not"));
    }

    /** Ahead-of-time processing evaluates the conditions with the build's properties. */
    private ApplicationContextRunner switchedAfterTheConditions(boolean from, boolean to) {
        return host.withPropertyValues("session-timer.outbox.enabled=" + from)
                .withInitializer(context -> context.addBeanFactoryPostProcessor(
                        beans -> TestPropertyValues.of("session-timer.outbox.enabled=" + to)
                                .applyTo(context)));
    }
}
