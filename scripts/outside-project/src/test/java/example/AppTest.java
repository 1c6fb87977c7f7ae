package example;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest(properties = "session-timer.timeout=1h")
@AutoConfigureTestTimers
class AppTest {

    @Test
    void aSilentChatClosesOnVirtualTime(@Autowired SessionTimerService timers, @Autowired TestTimers time) {
        timers.start("silent");

        time.advance(Duration.ofMinutes(59));
        assertThat(time.fired()).isEmpty();

        time.advance(Duration.ofMinutes(1));
        assertThat(time.fired()).extracting(SessionTimeoutEvent::sessionId).containsExactly("silent");
    }
}
