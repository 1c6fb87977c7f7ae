package io.github.sessiontimer.internal.service;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SettingsReader;
import io.github.sessiontimer.internal.definition.Randomness;
import io.github.sessiontimer.internal.input.Payloads;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.outbox.table.RowFormat;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.mock.env.MockEnvironment;

/** A row of the outbox carries all that a change can hold, in bytes that later releases must read. */
class RowFormatTest {

    /** By the name of the method that sets it. */
    private static final Map<String, StartOptions> SETTINGS = Map.ofEntries(
            Map.entry("timeout", defaults().timeout(ofSeconds(5))),
            Map.entry("deadline", defaults().deadline(Instant.parse("2027-01-01T00:00:00Z"))),
            Map.entry("payload", defaults().payload("text")),
            Map.entry("sequence", defaults().sequence(Long.MIN_VALUE)),
            Map.entry("restart", defaults().restart()),
            Map.entry("stage", defaults().stage("close", ofSeconds(9))),
            Map.entry("skipStage", defaults().skipStage("close")),
            Map.entry("hours", defaults().hours("berlin")),
            Map.entry("group", defaults().group("tenant-7")),
            Map.entry("startedAt", defaults().startedAt(Instant.parse("2026-01-05T09:00:00Z"))),
            Map.entry("used", defaults().used(ofSeconds(1))));

    private final Settings settings = SettingsReader.read(new MockEnvironment()
            .withProperty("session-timer.timers.t.stages[0].name", "warn")
            .withProperty("session-timer.timers.t.stages[0].after", "1s")
            .withProperty("session-timer.timers.t.stages[1].name", "close")
            .withProperty("session-timer.timers.t.stages[1].after", "2s"));
    private final TimerCommands timer = new TimerCommands(
            "app",
            settings.timer("t"),
            new Payloads(new GenericApplicationContext(), null),
            InstantSource.system(),
            Randomness.SHARED,
            name -> null);

    @Test
    void everySettingOfStartOptionsIsTried() {
        assertThat(Stream.of(StartOptions.class.getMethods())
                        .filter(method -> method.getReturnType() == StartOptions.class
                                && !Modifier.isStatic(method.getModifiers()))
                        .map(Method::getName))
                .as("A new setting needs a tag in StepFields, and an entry in SETTINGS")
                .hasSameElementsAs(SETTINGS.keySet());
    }

    @Test
    void everySettingSurvivesARow() {
        SETTINGS.forEach((name, options) -> {
            List<Command<?>> steps = new ArrayList<>(timer.start(options));
            assertThat(RowFormat.encode(steps)).as(name).isNotEqualTo(RowFormat.encode(List.copyOf(timer.start())));
            if (!Set.of("restart", "sequence", "startedAt", "used").contains(name)) {
                steps.addAll(timer.reschedule(options));
            }
            assertThat(decode(RowFormat.encode(steps)))
                    .as(name)
                    .usingRecursiveComparison()
                    .isEqualTo(steps);
        });
    }

    @Test
    void aGroupAndATraceHaveTheirOwnTags() {
        List<Command<?>> steps =
                List.of(timer.start(defaults().group("g")).get(0).withTrace("t"));
        String stored = "01000174" + "0100000000000f4240" + "09000167" + "0a000174" + "00";
        assertThat(HexFormat.of().formatHex(RowFormat.encode(steps))).isEqualTo(stored);
        assertThat(decode(HexFormat.of().parseHex(stored)))
                .usingRecursiveComparison()
                .isEqualTo(steps);
    }

    @Test
    void versionOneStaysAsItIs() {
        List<Command<?>> steps = new ArrayList<>(timer.start(defaults()
                .timeout(Duration.ofNanos(1000))
                .restart()
                .payload("p")
                .skipStage("warn")
                .hours("h")));
        Stream.of(
                        timer.stop(2),
                        timer.pause(),
                        timer.resume(),
                        timer.reschedule(defaults().deadline(Instant.EPOCH)))
                .forEach(steps::addAll);
        String stored = "01000174" + "010000000000000001" + "0304" + "060000000170" + "0700047761726effffffffffffffff"
                + "08000168" + "00"
                + "02000174" + "050000000000000002" + "00"
                + "0300017400" + "0400017400"
                + "05000174" + "010000000000000000" + "02" + "00";
        assertThat(HexFormat.of().formatHex(RowFormat.encode(steps))).isEqualTo(stored);
        assertThat(decode(HexFormat.of().parseHex(stored)))
                .usingRecursiveComparison()
                .isEqualTo(steps);
    }

    @ParameterizedTest
    @CsvSource({
        "'', damaged",
        "010001746300, unknown tag 99",
        "6300017400, unknown kind",
        "0200017800, Unknown timer 'x'",
        "01000174067fffffff, cut short"
    })
    void aRowThatCannotBeReadSaysWhy(String hex, String reason) {
        assertThatThrownBy(() -> decode(HexFormat.of().parseHex(hex)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(reason);
    }

    private List<Command<?>> decode(byte[] steps) {
        return RowFormat.decode(1, steps, settings::timer, settings::timer).commands();
    }
}
