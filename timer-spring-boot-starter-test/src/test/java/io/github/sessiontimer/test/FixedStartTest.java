package io.github.sessiontimer.test;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.OnSessionTimeout;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;

@AutoConfigureTestTimers(start = "2027-03-26T15:00:00Z")
@SpringBootTest(
        classes = FixedStartTest.Application.class,
        properties = {
            "session-timer.timers.failing.retry.max-attempts=2",
            "session-timer.timers.async.retry.max-attempts=1",
            "session-timer.business-hours.berlin.zone=Europe/Berlin",
            "session-timer.business-hours.berlin.open=mon-fri 09:00-17:00"
        })
class FixedStartTest {

    private static final Instant START = Instant.parse("2027-03-26T15:00:00Z");

    @Autowired
    SessionTimerService timers;

    @Autowired
    TestTimers time;

    @Autowired
    Clock clock;

    @Autowired
    Listeners listeners;

    static class Application {

        @Bean
        Clock clock(TestTimers time) {
            return time.clock();
        }

        @Bean
        Listeners listeners(Clock clock) {
            return new Listeners(clock, new CopyOnWriteArrayList<>());
        }
    }

    record Listeners(Clock clock, List<Instant> calledAt) {

        @OnSessionTimeout("default")
        void note(SessionTimeoutEvent event) {
            calledAt.add(clock.instant());
        }

        @OnSessionTimeout("async")
        CompletableFuture<Void> failLater(SessionTimeoutEvent event) {
            return CompletableFuture.runAsync(
                    () -> {
                        throw new IllegalStateException("later");
                    },
                    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
        }

        @OnSessionTimeout("failing")
        void fail(SessionTimeoutEvent event) throws IOException {
            if (event.isLastAttempt()) {
                throw new AssertionError("last");
            }
            throw new IOException("first");
        }
    }

    @BeforeEach
    void forgetCalls() {
        listeners.calledAt().clear();
    }

    @RepeatedTest(2)
    void everyTestBeginsAtTheStartAndListenersSeeTheirDeadlineOnTheClock() {
        assertThat(clock.instant()).isEqualTo(START);
        Clock inBerlin = clock.withZone(ZoneId.of("Europe/Berlin"));
        timers.start("a");

        time.advanceTo(START.plus(ofHours(1)));

        assertThat(listeners.calledAt()).containsExactly(START.plus(ofMinutes(5)));
        assertThat(LocalTime.now(inBerlin)).isEqualTo("17:00");
    }

    @Test
    void timeCannotAdvanceToThePast() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> time.advanceTo(START.minusSeconds(1)))
                .withMessageContaining("2027-03-26T14:59:59Z");
    }

    @RepeatedTest(2)
    void failuresAreWhatThisTestsListenersThrewInOrder() {
        assertThat(time.failures()).isEmpty();
        timers.timer("failing").start("a");

        time.advance(ofHours(1));

        assertThat(time.failures())
                .map(Throwable::toString)
                .containsExactly("java.io.IOException: first", "java.lang.AssertionError: last");
    }

    @Test
    void advanceWaitsForAListenersFutureAndNotesItsFailure() {
        timers.timer("async").start("a");

        time.advance(ofHours(1));

        assertThat(time.failures()).map(Throwable::toString).containsExactly("java.lang.IllegalStateException: later");
    }

    @Test
    void aTimerInBusinessHoursFiresAfterTheWeekend() {
        timers.start("a", StartOptions.defaults().timeout(ofHours(4)).hours("berlin"));

        time.advanceTo(Instant.parse("2027-04-01T00:00:00Z"));

        assertThat(listeners.calledAt()).containsExactly(Instant.parse("2027-03-29T12:00:00+02:00"));
    }

    @Test
    void aStartWithoutAnOffsetIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ResetTimersListener.parseStart("2027-03-26T15:00"))
                .withMessageContaining("start = \"2027-03-26T15:00\"")
                .withMessageContaining("offset");
    }

    @Nested
    @AutoConfigureTestTimers(start = "2020-07-01 09:00+02:00")
    class WithAStartOfItsOwn {

        @Test
        void theNearestAnnotationCounts(@Autowired TestTimers own) {
            assertThat(own.now()).isEqualTo("2020-07-01T07:00:00Z");
        }
    }
}
