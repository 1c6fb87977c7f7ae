package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.testing.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class UnnamedApplicationsTest {

    @SpringBootConfiguration
    static class Chat {}

    @SpringBootConfiguration
    static class Shop {}

    @Test
    void theSecondApplicationWithoutANameIsRefusedUntilItChoosesANamespace() {
        try (RedisServer redis = RedisServer.start()) {
            ApplicationContextRunner runner = new ApplicationContextRunner()
                    // A start-up that Redis does not answer in time goes on without the check.
                    .withPropertyValues("session-timer.command-timeout=20s")
                    .withBean(
                            LettuceConnectionFactory.class,
                            () -> new LettuceConnectionFactory(
                                    redis.uri().getHost(), redis.uri().getPort()))
                    .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class));
            runner.withUserConfiguration(Chat.class)
                    .run(first -> assertThat(first).hasNotFailed());
            runner.withUserConfiguration(Chat.class)
                    .run(again -> assertThat(again).hasNotFailed());

            runner.withUserConfiguration(Shop.class)
                    .run(second -> assertThat(second).getFailure().hasStackTraceContaining(Chat.class.getName()));

            for (String way : List.of("spring.application.name=shop", "session-timer.namespace=application")) {
                runner.withUserConfiguration(Shop.class)
                        .withPropertyValues(way)
                        .run(named -> assertThat(named).hasNotFailed());
            }
        }
    }
}
