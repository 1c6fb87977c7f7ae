package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.SessionTimerDataSource;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.lifecycle.EngineClock;
import io.github.sessiontimer.internal.outbox.JdbcOutbox;
import io.github.sessiontimer.internal.outbox.OutboxAdmin;
import io.github.sessiontimer.internal.outbox.OutboxExecutors;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.transaction.Outbox;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.ClassUtils;

/** Finds the application's database, and opens the outbox in it. */
@Configuration(proxyBeanMethods = false)
class OutboxConfiguration {

    private static final String SPRING_JDBC = "org.springframework.jdbc.core.JdbcTemplate";

    static Outbox outboxOrOff(Settings settings, ObjectProvider<Outbox> outbox, @Nullable ClassLoader classLoader) {
        if (!settings.outbox().enabled()) {
            return Outbox.OFF;
        }
        return outbox.getIfAvailable(() -> {
            if (ClassUtils.isPresent(SPRING_JDBC, classLoader)) {
                throw new SetupException(
                        "session-timer.outbox.enabled is true, but it was not when the application's beans were chosen."
                                + " Ahead-of-time processing, as for a native image, chooses them during the build.",
                        "Set session-timer.outbox.enabled to true for the build too. It then needs no database.");
            }
            throw new SetupException(
                    "session-timer.outbox.enabled is true, but spring-jdbc is not on the class path.",
                    "Add spring-boot-starter-jdbc or spring-boot-starter-data-jpa, or turn the outbox off.");
        });
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = SPRING_JDBC)
    @Conditional(OnOutboxCondition.class)
    static class Jdbc {

        /** After Flyway or Liquibase, which may be what creates its tables. */
        @Bean
        @DependsOnDatabaseInitialization
        JdbcOutbox sessionTimerOutbox(
                Settings settings,
                TimerStore store,
                Calendars calendars,
                @SessionTimerDataSource ObjectProvider<DataSource> marked,
                ObjectProvider<DataSource> any,
                ObjectProvider<EngineClock> clock) {
            return new JdbcOutbox(
                    settings,
                    choose(marked, any),
                    store,
                    calendars,
                    clock.getIfAvailable(() -> EngineClock.SYSTEM)::nanoTime,
                    OutboxExecutors.THREADS);
        }

        @Bean
        OutboxAdmin sessionTimerOutboxAdmin(JdbcOutbox outbox) {
            return outbox.admin();
        }

        private static DataSource choose(ObjectProvider<DataSource> marked, ObjectProvider<DataSource> any) {
            DataSource dataSource;
            try {
                dataSource = marked.getIfAvailable();
                dataSource = dataSource != null ? dataSource : any.getIfAvailable();
            } catch (NoUniqueBeanDefinitionException several) {
                throw new SetupException(
                        "Several data sources could hold the outbox: " + several.getBeanNamesFound() + ".",
                        "Mark exactly one of them with @SessionTimerDataSource.");
            }
            if (dataSource == null) {
                throw new SetupException(
                        "session-timer.outbox.enabled is true, but the application has no DataSource.",
                        "Set spring.datasource.url, declare a DataSource bean, or turn the outbox off.");
            }
            return dataSource;
        }
    }
}
