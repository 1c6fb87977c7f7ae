package io.github.sessiontimer.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.Heard;
import io.github.sessiontimer.autoconfigure.Runners;
import io.github.sessiontimer.autoconfigure.SessionTimerAutoConfiguration;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

class ContextHierarchyTest {

    @ImportAutoConfiguration(SessionTimerAutoConfiguration.class)
    static class Parent {
        @Bean
        ApplicationRunner startsATimer(SessionTimerService timers) {
            return arguments -> timers.start("early", Duration.ZERO);
        }
    }

    static class Child {
        @Bean
        ApplicationRunner findsNoPoller(EngineLifecycle delivery) {
            return arguments -> assertThat(delivery.pollAge())
                    .as("a poller before the child is ready")
                    .isEmpty();
        }
    }

    private final SpringApplicationBuilder parent = new SpringApplicationBuilder(Parent.class, Heard.class)
            .web(WebApplicationType.NONE)
            .properties("session-timer.store=memory");

    @AfterEach
    void close() {
        if (parent.context() != null) {
            parent.context().close();
        }
    }

    @Test
    void aParentClaimsOnlyOnceItsChildsListenersAreReady() throws InterruptedException {
        var child = parent.child(Child.class, Heard.class)
                .web(WebApplicationType.NONE)
                .run();

        assertThat(child.getBean(Heard.class).next().sessionId()).isEqualTo("early");
        assertThat(parent.context().getBean(Heard.class).next().sessionId()).isEqualTo("early");
    }

    @Test
    void itWaitsForAGrandchildToo() throws InterruptedException {
        var grandchild = parent.child(Child.class)
                .child(Child.class, Heard.class)
                .web(WebApplicationType.NONE)
                .run();

        assertThat(grandchild.getBean(Heard.class).next().sessionId()).isEqualTo("early");
    }

    @Test
    void aChildWithoutListenersLetsTheParentBegin() throws InterruptedException {
        parent.child(Child.class).web(WebApplicationType.NONE).run();

        assertThat(parent.context().getBean(Heard.class).next().sessionId()).isEqualTo("early");
    }

    @Test
    void aLateChildThatListensToAStageInUseIsRefusedAndTheParentGoesOn() {
        Runners.inMemory().withBean(Heard.class).run(running -> {
            Runners.inMemory()
                    .withParent(running)
                    .withBean(Heard.class)
                    .run(late -> Runners.assertRefused(late).contains("[default]", "would miss", "in one context"));

            running.getBean(SessionTimerService.class).start("a", Duration.ZERO);
            assertThat(running.getBean(Heard.class).next().sessionId()).isEqualTo("a");
        });
    }
}
