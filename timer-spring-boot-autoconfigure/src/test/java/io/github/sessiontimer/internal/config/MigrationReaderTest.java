package io.github.sessiontimer.internal.config;

import static io.github.sessiontimer.autoconfigure.Runners.assertRefused;
import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.autoconfigure.Heard;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class MigrationReaderTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timers.a.adopt-from=old timers.b.adopt-from=old          | is also adopted by the timer 'a'
            timers.a.adopt-from=old timers.a.key-expiry.prefix=x     | a timer of its own
            timers.a.adopt-from=session-timer:chat                   | names the starter's own keys
            timers.a.key-expiry.prefix=session-timer:                | names the starter's own keys
            timers.a.key-expiry.configure-redis=true                 | key-expiry.prefix is missing
            adopt-from=old                                           | It belongs to one timer
            """)
    void aMistakeFailsStartUp(String settings, String message) {
        inMemory()
                .withPropertyValues(Stream.of(settings.split(" ", -1))
                        .map(setting -> "session-timer." + setting)
                        .toArray(String[]::new))
                .run(context -> assertRefused(context).contains(message));
    }

    @Test
    void theStoreInMemoryIgnoresBothAndSaysSo(CapturedOutput log) {
        inMemory()
                .withBean(Heard.class)
                .withPropertyValues(
                        "session-timer.timers.a.adopt-from=old", "session-timer.timers.b.key-expiry.prefix=order:")
                .run(context -> {
                    context.getBean(SessionTimerService.class).timer("b").start("1", Duration.ZERO);
                    assertThat(context.getBean(Heard.class).next().timer()).isEqualTo("b");
                    assertThat(log.getAll()).contains("a.adopt-from is ignored", "b.key-expiry is ignored");
                });
    }
}
