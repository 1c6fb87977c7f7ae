package io.github.sessiontimer.sample;

import io.github.sessiontimer.test.AutoConfigureTestTimers;
import io.github.sessiontimer.test.TestTimers;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.util.UUID;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** Chats are in a real Redis. Their timers are the test kit's, and move only when a test says so. */
@AutoConfigureTestTimers
public abstract class OnVirtualTime {

    protected final String id = UUID.randomUUID().toString();

    @Autowired
    protected TestTimers time;

    @DynamicPropertySource
    static void redis(DynamicPropertyRegistry registry) {
        RedisExtension.shared().properties().forEach((key, value) -> registry.add(key, () -> value));
    }

    protected void advanceSeconds(int seconds) {
        time.advance(Duration.ofSeconds(seconds));
    }
}
