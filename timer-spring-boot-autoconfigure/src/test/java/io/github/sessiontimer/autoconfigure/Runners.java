package io.github.sessiontimer.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.SetupException;
import org.assertj.core.api.AbstractStringAssert;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ClassUtils;

/** Application contexts with the timers in them, on whichever line of Spring Boot the tests run. */
public final class Runners {

    private static final String REDIS_3 = "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration";
    private static final String REDIS_4 =
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration";

    private Runners() {}

    public static ApplicationContextRunner timersOnly() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class));
    }

    public static ApplicationContextRunner inMemory() {
        return timersOnly().withPropertyValues("session-timer.store=memory");
    }

    /** With Spring Boot's own Redis auto-configuration, and a timeout long enough for a loaded machine. */
    public static ApplicationContextRunner onRedis(String... redisProperties) {
        Class<?> redis = ClassUtils.resolveClassName(ClassUtils.isPresent(REDIS_3, null) ? REDIS_3 : REDIS_4, null);
        return timersOnly()
                .withConfiguration(AutoConfigurations.of(redis))
                .withPropertyValues("session-timer.command-timeout=20s")
                .withPropertyValues(redisProperties);
    }

    /** Asserts that start-up failed with a failure analysis, and goes on with its text. */
    public static AbstractStringAssert<?> assertRefused(AssertableApplicationContext context) {
        assertThat(context).hasFailed();
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure());
        assertThat(cause).isInstanceOf(SetupException.class);
        return assertThat(cause.getMessage());
    }
}
