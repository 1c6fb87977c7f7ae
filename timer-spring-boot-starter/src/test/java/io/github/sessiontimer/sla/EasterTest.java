package io.github.sessiontimer.sla;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@AutoConfigureTestTimers(start = "2027-03-25T15:00+01:00") // the day before Good Friday
class EasterTest {
    @Test
    void neitherEasterNorAHoldCounts(@Autowired SessionTimerService timers, @Autowired TestTimers time) {
        timers.timer("reply").start("42");
        time.advance(Duration.ofHours(1));
        timers.timer("reply").pause("42");
        time.advance(Duration.ofMinutes(30));
        timers.timer("reply").resume("42");
        time.advance(Duration.ofDays(5));
        assertThat(time.fired())
                .map(event -> event.stage() + " " + event.dueAt())
                .containsExactly(
                        "remind 2027-03-30T07:30:00Z", "remind 2027-03-30T08:30:00Z", "breach 2027-03-30T09:30:00Z");
    }
}
