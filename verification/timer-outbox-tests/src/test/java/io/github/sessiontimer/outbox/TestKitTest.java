package io.github.sessiontimer.outbox;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox on H2, under virtual time. */
@SpringBootTest(
        classes = TestKitTest.Application.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {"session-timer.outbox.enabled=true", "session-timer.timeout=15m"})
@AutoConfigureTestTimers(start = "2027-03-26T15:00:00Z")
class TestKitTest {

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {

        final List<SessionTimeoutEvent> timeouts = new CopyOnWriteArrayList<>();

        @EventListener
        void on(SessionTimeoutEvent event) {
            timeouts.add(event);
        }
    }

    @Autowired
    Application application;

    @Autowired
    SessionTimerService timers;

    @Autowired
    TestTimers time;

    @Autowired
    TransactionTemplate transaction;

    @Test
    void aBackdatedStartCountsFromItsOwnTime() {
        Instant opened = time.now().minus(ofMinutes(4));
        StartOptions options = StartOptions.defaults().startedAt(opened).used(ofMinutes(5));
        transaction.executeWithoutResult(
                status -> timers.change("imported").start("default", options).applyInTransaction());

        time.advance(ofHours(1));

        assertThat(time.fired()).map(SessionTimeoutEvent::dueAt).containsExactly(opened.plus(ofMinutes(10)));
    }

    /** Repeated, since a row of one test must not reach the store of the next. */
    @RepeatedTest(3)
    void timeoutsCountFromTheCallInVirtualTime() {
        application.timeouts.clear();
        time.advance(ofHours(1));
        transaction.executeWithoutResult(status -> {
            timers.change("unpaid").start("default").applyInTransaction();
            timers.change("paid").start("default").applyInTransaction();
            time.advance(ofMinutes(5));
        });
        transaction.executeWithoutResult(
                status -> timers.change("paid").stop("default").applyInTransaction());
        time.advance(ofMinutes(10).minusMillis(1));
        assertThat(application.timeouts).isEmpty();

        time.advance(ofMillis(1));
        assertThat(application.timeouts)
                .extracting(SessionTimeoutEvent::sessionId)
                .containsExactly("unpaid");
        assertThat(application.timeouts.get(0).dueAt()).isEqualTo("2027-03-26T16:15:00Z");
        transaction.executeWithoutResult(
                status -> timers.change("left over").start("default").applyInTransaction());
    }
}
