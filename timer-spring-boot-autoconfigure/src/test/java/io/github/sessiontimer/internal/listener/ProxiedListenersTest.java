package io.github.sessiontimer.internal.listener;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.PackagePrivateListener;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("UnusedVariable")
class ProxiedListenersTest {

    /** The bean that each call ran on. */
    private static final List<Object> calls = new CopyOnWriteArrayList<>();

    private final RefreshScope scope = new RefreshScope();
    private final ApplicationContextRunner host =
            inMemory().withInitializer(context -> context.getBeanFactory().registerScope("refresh", scope));

    @BeforeEach
    void forgetCalls() {
        calls.clear();
    }

    private static void deliver(ApplicationContext context) {
        SessionTimerService timers = context.getBean(SessionTimerService.class);
        timers.start("a", Duration.ZERO);
        await().atMost(Duration.ofSeconds(30)).until(() -> timers.status("a").isEmpty());
    }

    @EnableAsync(proxyTargetClass = true)
    static class Proxies {}

    static class Proxied {
        @Async
        public void other() {}
    }

    static class FinalWithAField extends Proxied {
        private final List<Object> field = calls;

        @OnSessionTimeout
        final void on(SessionTimeoutEvent event) {
            field.add(this);
        }
    }

    static class Inherits extends PackagePrivateListener {
        @Async
        public void other() {}
    }

    @Test
    void aListenerThatWouldRunAgainstTheNullFieldsOfAProxyIsRefused() {
        host.withUserConfiguration(Proxies.class, FinalWithAField.class, Inherits.class)
                .run(context -> assertRefused(context)
                        .contains(
                                "FinalWithAField.on is final, and its bean is behind a proxy",
                                "Inherits.on is package-private in a superclass from another package",
                                "Make the method public and not final"));
    }

    /** The proxy overrides the bridge method, which is not final. */
    static class FinalBehindABridge extends Proxied implements ApplicationListener<SessionTimeoutEvent> {
        private final List<Object> field = calls;

        @Override
        public final void onApplicationEvent(SessionTimeoutEvent event) {
            field.add(this);
        }
    }

    static class FinalWithoutFields extends Proxied {
        @OnSessionTimeout
        final void on(SessionTimeoutEvent event) {
            calls.add(this);
        }
    }

    @Test
    void finalListenersThatWorkAreCalled(CapturedOutput log) {
        host.withUserConfiguration(FinalWithAField.class).run(ProxiedListenersTest::deliver);
        assertThat(calls).hasSize(1);
        host.withUserConfiguration(Proxies.class, FinalBehindABridge.class, FinalWithoutFields.class)
                .run(ProxiedListenersTest::deliver);
        assertThat(calls).hasSize(3);
        assertThat(log).contains("FinalWithoutFields.on, so @Transactional and other advice do not apply");
    }

    @Scope(value = "refresh", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class ScopedClass implements ApplicationListener<SessionTimeoutEvent> {
        @Override
        public void onApplicationEvent(SessionTimeoutEvent event) {
            calls.add(this);
        }
    }

    @Scope(value = "refresh", proxyMode = ScopedProxyMode.INTERFACES)
    static class ScopedByInterface extends ScopedClass {}

    @Scope(value = "refresh", proxyMode = ScopedProxyMode.TARGET_CLASS)
    static class ScopedMethod {
        @OnSessionTimeout
        void on(SessionTimeoutEvent event) {
            calls.add(this);
        }
    }

    static class ScopedLambda {
        @Bean
        @Scope(value = "refresh", proxyMode = ScopedProxyMode.TARGET_CLASS)
        ApplicationListener<SessionTimeoutEvent> listener() {
            Object instance = new Object();
            return event -> calls.add(instance);
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {ScopedClass.class, ScopedByInterface.class, ScopedMethod.class, ScopedLambda.class})
    void aScopedListenerIsCalledOnceAndOnItsCurrentInstance(Class<?> listener) {
        host.withUserConfiguration(listener).run(context -> {
            deliver(context);
            assertThat(calls).hasSize(1);
            scope.instances.clear();
            deliver(context);
            assertThat(calls).hasSize(2).doesNotHaveDuplicates();
        });
    }

    /** As Spring Cloud's: one instance for all threads, until a refresh drops it. */
    private static final class RefreshScope extends SimpleThreadScope {
        final Map<String, Object> instances = new ConcurrentHashMap<>();

        @Override
        public Object get(String name, ObjectFactory<?> factory) {
            return instances.computeIfAbsent(name, absent -> factory.getObject());
        }
    }
}
