package io.github.sessiontimer.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationListener;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.annotation.SessionScope;

class WebScopedListenerTest {

    @RequestScope
    static class PerRequest implements ApplicationListener<SessionTimeoutEvent> {
        @Override
        public void onApplicationEvent(SessionTimeoutEvent event) {}
    }

    @SessionScope
    static class PerSession {
        @OnSessionTimeout
        void on() {}
    }

    @Test
    void aListenerThatExistsOnlyDuringAWebRequestIsRefused() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SessionTimerAutoConfiguration.class))
                .withPropertyValues("session-timer.store=memory")
                .withUserConfiguration(PerRequest.class, PerSession.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "PerRequest.onApplicationEvent is in a bean of the scope 'request'",
                                "PerSession.on is in a bean of the scope 'session'"));
    }
}
