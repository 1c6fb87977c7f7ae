package io.github.sessiontimer.internal.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.ClassUtils;

/** This module's tests run without spring-jdbc, as a host without a database does. */
class WithoutDatabaseTest {

    private final ApplicationContextRunner host = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class))
            .withPropertyValues("session-timer.store=memory");

    @Test
    void theOutboxIsOffAndSaysHowToTurnItOn() {
        assertThat(ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", null))
                .isFalse();
        host.run(context -> {
            assertThat(context).doesNotHaveBean(Outbox.class);
            assertThatThrownBy(() -> context.getBean(SessionTimerService.class)
                            .change("s")
                            .start("default")
                            .applyInTransaction())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("session-timer.outbox.enabled");
        });
    }

    @Test
    void turningItOnAsksForSpringJdbc() {
        host.withPropertyValues("session-timer.outbox.enabled=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("spring-boot-starter-jdbc"));
    }
}
