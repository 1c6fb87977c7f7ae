package io.github.sessiontimer.sample;

import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/**
 * Chats are in a real Redis. Their timers are the test kit's, and move only when a test says so. Time begins at 16:00
 * on a Friday in Berlin, before a weekend on which the clocks go forward.
 */
@AutoConfigureTestTimers(start = "2027-03-26T16:00+01:00")
@Import(OnVirtualTime.TimersClock.class)
public abstract class OnVirtualTime {

    protected final String id = UUID.randomUUID().toString();

    @Autowired
    protected TestTimers time;

    static class TimersClock {

        @Bean
        @Primary
        Clock timersClock(TestTimers time) {
            return time.clock();
        }
    }

    @DynamicPropertySource
    static void redis(DynamicPropertyRegistry registry) {
        RedisExtension.shared().properties().forEach((key, value) -> registry.add(key, () -> value));
    }

    protected void advanceTo(String timeInBerlin) {
        time.advanceTo(LocalDateTime.parse(timeInBerlin)
                .atZone(ZoneId.of("Europe/Berlin"))
                .toInstant());
    }

    protected void advanceSeconds(int seconds) {
        time.advance(Duration.ofSeconds(seconds));
    }
}
