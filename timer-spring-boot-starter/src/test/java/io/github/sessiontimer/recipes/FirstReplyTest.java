package io.github.sessiontimer.recipes;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(
        properties = {
            "session-timer.business-hours.berlin.zone=Europe/Berlin",
            "session-timer.business-hours.berlin.open=mon-fri 09:00-17:00",
            "session-timer.timers.first-reply.timeout=4h",
            "session-timer.timers.first-reply.hours=berlin"
        })
@AutoConfigureTestTimers(start = "2027-03-26T16:00+01:00") // a Friday
class FirstReplyTest {
    @Autowired
    SessionTimerService timers;

    @Autowired
    TestTimers time;

    @Test
    void theWeekendDoesNotCount() {
        timers.timer("first-reply").start("42");

        time.advanceTo(Instant.parse("2027-03-29T11:00:00+02:00"));

        assertThat(timers.timer("first-reply").status("42").orElseThrow().remaining())
                .hasHours(1);
        assertThat(time.failures()).isEmpty();
    }
}
