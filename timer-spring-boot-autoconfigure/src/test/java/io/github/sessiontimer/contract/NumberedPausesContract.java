package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.TimerStatus.State;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pauses and resumes that carry their message's number. */
abstract class NumberedPausesContract extends Contract {

    @ParameterizedTest
    @CsvSource(textBlock = """
            start 4 > resume 6 > pause 5,            PENDING
            start 4 > pause 7 > resume 6,            PAUSED
            pause 5 > start 4,                       PAUSED
            pause 5 > start 6,                       PENDING
            pause 5 > resume 6 > start 4,            PENDING
            stop 6 > start 7 > pause 5,              PENDING
            start 7 > pause 5 > stop 6,              PENDING
            start 4 > pause 5 > start 7 > stop 6,    PENDING
            start 4 > pause 5 > restart 7 > stop 6,  PENDING
            start 4 > pause 8 > start 7 > stop 6,    PAUSED
            pause 8 > start 4 > stop 6 > start 7,    PAUSED
            """)
    void messagesOutOfOrderEndAsTheyWouldInOrder(String arrivals, State end) {
        instance();

        Stream.of(arrivals.split(" > ")).forEach(this::send);

        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(end);
        advance(ofHours(1));
        timers.resume("a");
        advance(ofHours(1));
        assertThat(timeline()).containsExactly(end == State.PAUSED ? "a at 1h5m" : "a at 5m");
    }

    @Test
    void aRepeatedPauseChangesNothing() {
        instance();
        send("start 4");
        send("pause 5");
        timers.resume("a");

        send("pause 5");

        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(State.PENDING);
    }

    @Test
    void aPauseThatWaitsForItsStartIsForgottenAfterRemember() {
        instance("remember=1m");
        send("pause 5");
        advance(ofMinutes(1));

        send("start 4");

        assertThat(timers.status("a").orElseThrow().state()).isEqualTo(State.PENDING);
    }

    private void send(String message) {
        String[] words = message.split(" ", -1);
        SessionChange change = timers.change("a").sequence(Long.parseLong(words[1]));
        switch (words[0]) {
            case "start" -> change.start("default");
            case "restart" -> change.start("default", defaults().restart());
            case "stop" -> change.stop("default");
            case "pause" -> change.pause("default");
            default -> change.resume("default");
        }
        change.apply();
    }
}
