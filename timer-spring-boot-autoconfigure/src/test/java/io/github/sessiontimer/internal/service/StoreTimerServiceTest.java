package io.github.sessiontimer.internal.service;

import static io.github.sessiontimer.StartOptions.defaults;
import static io.github.sessiontimer.autoconfigure.Runners.inMemory;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class StoreTimerServiceTest {

    private static void with(Consumer<SessionTimerService> test) {
        inMemory()
                .withPropertyValues(
                        "session-timer.timers.idle.on-start=restart", "session-timer.timers.spread.jitter=1h")
                .run(context -> test.accept(context.getBean(SessionTimerService.class)));
    }

    private static void assertRefused(String limit, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(limit);
    }

    @Test
    void aSessionIdIsOneTo512BytesOfUtf8() {
        with(timers -> {
            String[] longest = {"a".repeat(512), "é".repeat(256), "会".repeat(170) + "ab", "😀".repeat(128)};
            for (String id : longest) {
                assertThat(timers.start(id)).isEqualTo(StartResult.STARTED);
                assertRefused("has 513 bytes", () -> timers.start(id + "a"));
            }
            for (String id : new String[] {null, "", "a\uD83D", "\uDE00a", "\uD83Da", "\uDE00\uD83D"}) {
                assertRefused("1 to 512 bytes", () -> timers.start(id));
                assertRefused("1 to 512 bytes", () -> timers.async().stop(id));
                assertRefused("1 to 512 bytes", () -> timers.stopAll(id));
                assertRefused("1 to 512 bytes", () -> timers.change(id));
            }
            assertThat(timers.count()).isEqualTo(longest.length);
        });
    }

    @Test
    void inputPastALimitIsRefusedAndNothingIsWritten() {
        with(timers -> {
            assertRefused("10 years", () -> timers.start("a", Duration.ofNanos(-1)));
            assertRefused("10 years", () -> timers.start("a", (Duration) null));
            assertRefused("10 years", () -> timers.start("a", defaults().timeout(ofDays(3654))));
            assertRefused("10 years", () -> timers.start("a", Duration.ofSeconds(Long.MAX_VALUE)));
            assertRefused("10 years", () -> timers.async().start("a", defaults().deadline(Instant.MAX)));
            assertRefused("256 KiB", () -> timers.start("a", defaults().payload(new byte[262_145])));
            assertRefused("StartOptions.defaults()", () -> timers.start("a", (StartOptions) null));
            assertRefused(
                    "Unknown timer 'idel'. Declared under session-timer.timers: default, idle, spread.",
                    () -> timers.timer("idel"));
            assertRefused(
                    "Unknown timer",
                    () -> timers.change("a").start("default").stop(null).apply());
            assertThat(timers.count()).isZero();

            timers.start("longest", ofDays(3653));
            timers.start("largest", defaults().payload(new byte[262_144]));
            timers.start("past", defaults().deadline(Instant.MIN));
            assertThat(timers.count()).isEqualTo(3);
            assertThat(timers.status("past").orElseThrow().remaining()).isZero();
        });
    }

    @Test
    void onStartRestartAppliesToEveryKindOfStart() {
        with(timers -> {
            SessionTimer idle = timers.timer("idle");
            idle.start("a");
            assertThat(idle.start("a")).isEqualTo(StartResult.RESTARTED);
            assertThat(idle.start("a", ofHours(1))).isEqualTo(StartResult.RESTARTED);
            assertThat(idle.start("a", defaults().payload("p"))).isEqualTo(StartResult.RESTARTED);
        });
    }

    @Test
    void jitterIsDrawnForEachStartAndOnlyAdds() {
        with(timers -> {
            SessionTimer spread = timers.timer("spread");
            Instant earliest = Instant.now().plus(ofMinutes(5));
            var deadlines = IntStream.range(0, 100)
                    .mapToObj(i -> {
                        spread.start("s" + i);
                        return spread.status("s" + i).orElseThrow().dueAt();
                    })
                    .toList();
            Instant latest = Instant.now().plus(ofMinutes(66));
            assertThat(deadlines)
                    .allSatisfy(due -> assertThat(due).isBetween(earliest, latest))
                    .anyMatch(due -> due.isBefore(earliest.plus(ofMinutes(30))))
                    .anyMatch(due -> due.isAfter(earliest.plus(ofMinutes(30))));
        });
    }

    @Test
    void aChangeNumbersEveryStepThatHasNoNumberOfItsOwn() {
        with(timers -> {
            timers.start("a");
            SessionChange.Result result = timers.change("a")
                    .stop("default")
                    .sequence(7)
                    .start("idle")
                    .start("spread", defaults().sequence(3))
                    .apply();
            assertThat(result.stops()).isEqualTo(Map.of("default", StopResult.STOPPED));
            assertThat(result.starts()).isEqualTo(Map.of("idle", StartResult.STARTED, "spread", StartResult.STARTED));

            assertThat(timers.start("a", defaults().sequence(6))).isEqualTo(StartResult.STALE);
            assertThat(timers.timer("idle").stop("a", 6)).isEqualTo(StopResult.STALE);
            assertThat(timers.timer("spread").stop("a", 6)).isEqualTo(StopResult.STOPPED);
            assertThat(timers.change("a").apply()).isEqualTo(new SessionChange.Result(Map.of(), Map.of()));
        });
    }

    @Test
    void stopAllStopsEveryDeclaredTimerOfThatSessionAlone() {
        with(timers -> {
            timers.change("a").start("default").start("idle").apply();
            timers.start("b");
            assertThat(timers.pause("a")).isTrue();
            assertThat(timers.status("a").orElseThrow().state()).isEqualTo(TimerStatus.State.PAUSED);
            assertThat(timers.stopAll("a"))
                    .isEqualTo(Map.of(
                            "default", StopResult.STOPPED, "idle", StopResult.STOPPED, "spread", StopResult.NOT_FOUND));
            assertThat(timers.count()).isEqualTo(1);
        });
    }

    @Test
    void stopAllInAChangeTakesItsTurnAndTheChangesNumber() {
        with(timers -> {
            timers.start("a", defaults().sequence(3));
            timers.timer("idle").start("a", defaults().sequence(9));

            SessionChange.Result result = timers.change("a")
                    .stopAll()
                    .start("spread", defaults().sequence(8))
                    .sequence(7)
                    .apply();

            assertThat(result.stops())
                    .isEqualTo(Map.of(
                            "default", StopResult.STOPPED, "idle", StopResult.STALE, "spread", StopResult.NOT_FOUND));
            assertThat(timers.start("a", defaults().sequence(6))).isEqualTo(StartResult.STALE);
            assertThat(result.starts()).isEqualTo(Map.of("spread", StartResult.STARTED));
        });
    }
}
