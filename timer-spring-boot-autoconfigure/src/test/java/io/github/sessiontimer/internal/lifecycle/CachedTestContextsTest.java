package io.github.sessiontimer.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.Heard;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Drives Spring's test framework as JUnit would, for two test classes whose contexts share a namespace. */
class CachedTestContextsTest {

    private static final RedisServer redis = RedisServer.start();

    private final List<TestContextManager> begun = new ArrayList<>();

    @ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
    static class Application {
        @Bean
        LettuceConnectionFactory connectionFactory() {
            return new LettuceConnectionFactory(redis.host(), redis.port());
        }
    }

    @ContextConfiguration(classes = {Application.class, Heard.class})
    @TestPropertySource(properties = "session-timer.command-timeout=20s")
    static class First {}

    @TestPropertySource(properties = "another=context")
    static class Second extends First {}

    @AfterEach
    void closeContexts() {
        begun.forEach(test -> test.getTestContext().markApplicationContextDirty(null));
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    private TestContextManager begin(Object testInstance) throws Exception {
        TestContextManager test = new TestContextManager(testInstance.getClass());
        begun.add(test);
        test.beforeTestClass();
        test.prepareTestInstance(testInstance);
        return test;
    }

    private static ApplicationContext contextOf(TestContextManager test) {
        return test.getTestContext().getApplicationContext();
    }

    private static boolean polls(ApplicationContext context) {
        return context.getBean(EngineLifecycle.class).pollAge().isPresent();
    }

    private static void assertGetsItsOwnTimeouts(ApplicationContext context) throws InterruptedException {
        for (int i = 0; i < 10; i++) {
            context.getBean(SessionTimerService.class).start("s" + i, Duration.ZERO);
            assertThat(context.getBean(Heard.class).next().sessionId()).isEqualTo("s" + i);
        }
    }

    @Test
    void aCachedContextClaimsNothingUntilATestUsesItAgain() throws Exception {
        TestContextManager first = begin(new First());
        ApplicationContext cached = contextOf(first);
        first.afterTestClass();

        TestContextManager second = begin(new Second());
        assertThat(polls(cached)).isFalse();
        assertGetsItsOwnTimeouts(contextOf(second));
        second.afterTestClass();

        assertThat(contextOf(begin(new First()))).isSameAs(cached);
        assertGetsItsOwnTimeouts(cached);
    }

    @Test
    void classesThatRunInParallelKeepTheirContextsPolling() throws Exception {
        ApplicationContext first = contextOf(begin(new First()));
        ApplicationContext second = contextOf(begin(new Second()));
        assertThat(List.of(first, second)).allMatch(CachedTestContextsTest::polls);
    }
}
