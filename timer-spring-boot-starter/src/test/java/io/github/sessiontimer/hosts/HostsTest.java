package io.github.sessiontimer.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.github.sessiontimer.SessionTimerConnectionFactory;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisExtension;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

@ExtendWith(OutputCaptureExtension.class)
class HostsTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    @Test
    void aBareNumberEndsInAFailureAnalysis(CapturedOutput log) {
        assertThatException()
                .isThrownBy(() ->
                        Host.on(redis.properties()).lazyInitialization(true).run("--session-timer.timeout=300"));
        assertThat(log.getAll())
                .containsSubsequence("APPLICATION FAILED TO START", "'session-timer.timeout: 300'", "Action:", "300s");
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void listenersRunOnVirtualThreadsWhereTheHostHasEnabledThem() throws InterruptedException {
        try (var context = Host.on(redis.properties()).run("--spring.threads.virtual.enabled=true")) {
            assertThat(Host.assertDelivers(context).thread().getClass().getSimpleName())
                    .isEqualTo("VirtualThread");
        }
    }

    @Test
    void aChildApplicationSharesItsParentsTimers() throws InterruptedException {
        SpringApplicationBuilder parent = Host.on(redis.properties());
        try (var child = parent.child(Host.class).run()) {
            Host.assertDelivers(child);
            assertThat(parent.context().getBean(Host.class).next().event().sessionId())
                    .isEqualTo("chat");
        } finally {
            parent.context().close();
        }
    }

    @Test
    void connectionDetailsTakeThePlaceOfProperties() throws Exception {
        String boot3 = "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails";
        String boot4 = "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";
        Class<?> type = Class.forName(ClassUtils.isPresent(boot3, null) ? boot3 : boot4);
        Object server = Class.forName(type.getName() + "$Standalone")
                .getMethod("of", String.class, int.class)
                .invoke(null, redis.host(), redis.port());
        Object details =
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("getStandalone")) {
                        return server;
                    }
                    return method.isDefault()
                            ? InvocationHandler.invokeDefault(proxy, method, arguments)
                            : method.invoke(server, arguments);
                });

        try (var context = Host.on(Map.of("spring.data.redis.port", Integer.toString(Ports.free())))
                .initializers(starting -> starting.getBeanFactory().registerSingleton("details", details))
                .run()) {
            Host.assertDelivers(context);
        }
    }

    static class LettuceForTimers {
        @Bean(defaultCandidate = false)
        @SessionTimerConnectionFactory
        LettuceConnectionFactory timerConnectionFactory() {
            return new LettuceConnectionFactory(redis.host(), redis.port());
        }
    }

    @Test
    void aHostOnJedisIsToldWhatToAddAndThenKeepsJedis(CapturedOutput log) throws InterruptedException {
        String jedis = "--spring.data.redis.client-type=jedis";
        assertThatException().isThrownBy(() -> Host.on(redis.properties()).run(jedis));
        assertThat(log.getAll())
                .containsSubsequence("JedisConnectionFactory", "Action:", "@SessionTimerConnectionFactory");

        try (var context = Host.on(redis.properties(), LettuceForTimers.class).run(jedis)) {
            assertThat(context.getBean(StringRedisTemplate.class).getConnectionFactory())
                    .isInstanceOf(JedisConnectionFactory.class);
            Host.assertDelivers(context);
        }
    }

    @Test
    void callsAreNotQueuedByATransactionalRedisTemplate() {
        try (var context = Host.on(redis.properties()).run()) {
            SessionTimerService timers = context.getBean(SessionTimerService.class);
            StringRedisTemplate template = context.getBean(StringRedisTemplate.class);
            template.setEnableTransactionSupport(true);

            new TransactionTemplate(new TransactionsOnNothing()).executeWithoutResult(transaction -> {
                assertThat(template.opsForValue().increment("messages"))
                        .as("a queued command's reply")
                        .isNull();
                assertThat(timers.start("a")).isEqualTo(StartResult.STARTED);
                assertThat(timers.stop("a")).isEqualTo(StopResult.STOPPED);
            });
            assertThat(template.opsForValue().get("messages")).isEqualTo("1");
        }
    }

    @SuppressWarnings("serial")
    private static class TransactionsOnNothing extends AbstractPlatformTransactionManager {

        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }
}
