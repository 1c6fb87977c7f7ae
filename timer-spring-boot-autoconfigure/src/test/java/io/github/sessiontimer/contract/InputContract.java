package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' text stays text, and what is past a limit writes nothing. */
abstract class InputContract extends Contract {

    private static final List<String> ODD_IDS = List.of(
            "\0",
            "a\0b",
            "a\0c",
            "{",
            "{a}b",
            "{}",
            " ",
            " a ",
            "a",
            "A",
            "0",
            "00",
            "1e3",
            "-1",
            "+inf",
            "(",
            "*",
            "warn 1 2 x",
            "!t1 5",
            "%s%n",
            "\"'\\",
            "\r\n",
            "ÿa",
            "é",
            "e\u0301",
            "😀",
            "x".repeat(512),
            "😀".repeat(128));

    @ParameterizedTest
    @ValueSource(strings = {"shards=1", "shards=5", "ordered=true"})
    void oddSessionIdsAreKeptExactlyThroughEveryState(String setting) {
        instance("retry.max-attempts=1", setting);
        handler = event -> failIf(true);
        assertThat(startAll(timers, ODD_IDS, defaults())).containsOnly(StartResult.STARTED);
        assertThat(ODD_IDS).allMatch(timers::pause).allMatch(timers::resume);
        advance(ofMinutes(5));
        assertThat(each(SessionTimeoutEvent::sessionId)).containsExactlyInAnyOrderElementsOf(ODD_IDS);
        assertThat(each(SessionTimeoutEvent::eventId)).doesNotHaveDuplicates();
        assertThat(admin.deadLetters("default", 0))
                .extracting(DeadLetter::sessionId)
                .containsExactlyInAnyOrderElementsOf(ODD_IDS);

        heard.clear();
        handler = event -> {};
        for (String id : ODD_IDS) {
            timers.start(id, defaults().sequence(1).payload("replaced"));
            timers.start(id, defaults().sequence(3).payload(id));
        }
        ODD_IDS.forEach(id -> timers.stop(id, 2));
        advance(ofMinutes(5));
        assertThat(each(Contract::text)).hasSameSizeAs(ODD_IDS).isEqualTo(each(SessionTimeoutEvent::sessionId));
    }

    @Test
    void oddNamespacesShareNothing() {
        List<String> suffixes = List.of(":a", "%3Aa", "{a}", "*\"\\😀");
        for (String suffix : suffixes) {
            SessionTimerService own =
                    instance("namespace=" + namespace + suffix).timers();
            assertThat(own.start("a", defaults().payload(suffix))).isEqualTo(StartResult.STARTED);
        }

        advance(ofMinutes(5));

        assertThat(each(Contract::text)).containsExactlyInAnyOrderElementsOf(suffixes);
        assertThat(each(SessionTimeoutEvent::eventId)).doesNotHaveDuplicates();
    }

    @Test
    void anEmptyPayloadIsNotTheSameAsNone() {
        instance();
        timers.start("empty", defaults().timeout(ofMinutes(1)).payload(""));
        timers.start("none");

        advance(ofMinutes(5));

        assertThat(each(Contract::text)).containsExactly("", null);
    }

    @Test
    void inputPastALimitIsRefusedAndChangesNothing() {
        instance();
        timers.start("a");
        StartOptions restart = defaults().restart();

        assertRefused("512 bytes", () -> timers.start(""));
        assertRefused("512 bytes", () -> timers.stop(""));
        assertRefused("512 bytes", () -> timers.stopAll(""));
        assertRefused("512 bytes", () -> timers.pause(""));
        assertRefused("512 bytes", () -> admin.discard("default", ""));
        assertRefused("512 bytes", () -> timers.start("😀".repeat(128) + "x"));
        assertRefused("surrogate", () -> timers.start("\uD83D"));
        assertRefused("256 KiB", () -> timers.start("a", restart.payload(new byte[256 * 1024 + 1])));
        assertRefused("10 years", () -> timers.start("a", restart.timeout(ofDays(3700))));
        assertRefused("10 years", () -> timers.start("a", restart.timeout(ofNanos(-1))));
        assertRefused("10 years", () -> timers.start("a", restart.deadline(Instant.MAX)));
        assertRefused(
                "default",
                () -> timers.change("a").stop("default").start("nope").apply());

        assertThat(timers.count()).isOne();
        advance(ofDays(4000));
        assertThat(timeline()).containsExactly("a at 5m");
    }

    private static void assertRefused(String naming, Runnable call) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(naming);
    }
}
