package io.github.sessiontimer.test;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.BusinessHoursResolver;
import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.event.EventListener;

@AutoConfigureTestTimers
@SpringBootTest(
        classes = TestTimersTest.Listener.class,
        properties = {
            "session-timer.retry.max-attempts=3",
            "session-timer.timers.idle.stages[0].name=warn",
            "session-timer.timers.idle.stages[0].after=3m",
            "session-timer.timers.idle.stages[1].name=close",
            "session-timer.timers.idle.stages[1].after=2m",
            "session-timer.timers.fresh.overdue.action=drop"
        })
class TestTimersTest {

    @Autowired
    SessionTimerService timers;

    @Autowired
    SessionTimerAdmin admin;

    @Autowired
    TestTimers time;

    @Autowired
    Listener listener;

    private final List<String> heard = new CopyOnWriteArrayList<>();
    private Instant start;

    static class Listener implements BusinessHoursResolver {
        volatile Consumer<SessionTimeoutEvent> action;
        volatile BusinessHours calendar;

        @Override
        public BusinessHours resolve(String name) {
            return calendar;
        }

        @EventListener
        void on(SessionTimeoutEvent event) {
            action.accept(event);
        }
    }

    @BeforeEach
    void recordTimeouts() {
        start = time.now();
        listener.action = this::record;
    }

    @Test
    void firedHasEachDeliveryInOrder() {
        listener.action = event -> {
            if (event.stage().equals("warn") && event.attempt() == 1) {
                throw new IllegalStateException("down");
            }
        };
        timers.timer("idle").start("a");

        time.advance(Duration.ofHours(1));

        assertThat(time.fired())
                .map(event -> event.stage() + event.attempt())
                .containsExactly("warn1", "warn2", "close1");
        assertThat(time.failures()).map(Throwable::getMessage).containsExactly("down");
    }

    @Test
    void aCalendarThatIsGoneIsAmongTheFailures() {
        listener.calendar = BusinessHours.in(ZoneOffset.UTC)
                .open(DayOfWeek.MONDAY, LocalTime.MIN, LocalTime.NOON)
                .build();
        timers.timer("idle").start("a", StartOptions.defaults().hours("tenant"));
        listener.calendar = null;

        time.advance(Duration.ofDays(8));

        assertThat(time.fired()).map(SessionTimeoutEvent::stage).containsExactly("warn");
        assertThat(time.failures())
                .hasSize(3)
                .allMatch(failure -> failure.getMessage().contains("'tenant'"));
    }

    private void record(SessionTimeoutEvent event) {
        heard.add(event.sessionId() + " " + event.stage() + " " + Duration.between(start, time.now()));
    }

    @Test
    void aTimerFiresAtItsDeadlineAndNoEarlier() {
        timers.start("a");
        time.advance(ofMinutes(5).minus(ofMillis(1)));
        assertThat(heard).isEmpty();
        time.advance(ofMillis(1));
        assertThat(heard).containsExactly("a timeout PT5M");
        assertThat(timers.status("a")).isEmpty();
    }

    @Test
    void oneLongAdvanceStopsAtEveryDeadline() {
        timers.timer("idle").start("a");
        timers.timer("fresh").start("b", ofMinutes(4));
        timers.start("c", StartOptions.defaults().deadline(time.now().plus(ofDays(3000))));
        time.advance(ofDays(3650));
        assertThat(heard).containsExactly("a warn PT3M", "b timeout PT4M", "a close PT5M", "c timeout PT72000H");
        assertThat(time.now()).isEqualTo(start.plus(ofDays(3650)));
    }

    @Test
    void advancingByZeroDeliversWhatIsDueNow() {
        timers.start("a", Duration.ZERO);
        assertThat(heard).isEmpty();
        time.advance(Duration.ZERO);
        assertThat(heard).containsExactly("a timeout PT0S");
    }

    @Test
    void whatAListenerStartsOrSnoozesFiresInTheSameAdvance() {
        listener.action = event -> {
            record(event);
            if (heard.size() == 1) {
                event.snooze(ofMinutes(2));
                timers.start("b", ofMinutes(1));
            }
        };
        timers.start("a");
        time.advance(ofMinutes(7));
        assertThat(heard).containsExactly("a timeout PT5M", "b timeout PT6M", "a timeout PT7M");
    }

    @Test
    void aFailingListenerIsRetriedUntilItsTimeoutIsADeadLetter() {
        listener.action = event -> {
            record(event);
            throw new IllegalStateException("no database");
        };
        timers.start("a", ofSeconds(1));
        time.advance(ofMinutes(1));
        assertThat(heard).hasSize(3);
        assertThat(admin.deadLetters("default", 0))
                .map(DeadLetter::error)
                .singleElement()
                .asString()
                .contains("no database");
    }

    @Test
    void thousandsOfTimeoutsHaveAllRunWhenAdvanceReturns() {
        for (int i = 0; i < 3000; i++) {
            timers.start("s" + i, ofSeconds(i % 3));
        }
        time.advance(ofSeconds(2));
        assertThat(heard).hasSize(3000).doesNotHaveDuplicates();
    }

    @Test
    void timeCannotGoBack() {
        assertThatIllegalArgumentException().isThrownBy(() -> time.advance(ofSeconds(-1)));
    }

    @Nested
    class InANestedClass {

        @RepeatedTest(2)
        void noTimerSequenceOrSuspensionIsLeftFromAnotherTest() {
            assertThat(timers.count()).isZero();
            assertThat(timers.start("a", StartOptions.defaults().sequence(1))).isEqualTo(StartResult.STARTED);
            time.advance(ofMinutes(5));
            assertThat(heard).containsExactly("a timeout PT5M");

            timers.start("left behind");
            admin.suspendDelivery("default");
        }
    }
}
