package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.internal.config.SettingsReader;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.core.env.StandardEnvironment;

/**
 * The ground for corners of the rules, on one entry and without a store. The contract has the rest. Times are in
 * minutes since the test began, which is when the office opens for eight hours.
 */
abstract class OneEntry {

    static final long MINUTE = 60_000_000;
    static final long DAY = 24 * 60;

    static final String[] SLA = {
        "stages-from=start",
        "stages[0].name=remind",
        "stages[0].after=60m",
        "stages[0].every=30m",
        "stages[1].name=breach",
        "stages[1].after=240m",
        "stages[1].every=120m"
    };

    private static final long BEGINNING = Micros.of(Instant.parse("2030-01-01T09:00:00Z"));

    final List<HistoryNote> notes = new ArrayList<>();
    final Map<String, BusinessHours> calendars =
            new HashMap<>(Map.of("office", daily("09:00-17:00"), "mornings", daily("09:00-10:00")));

    TimerDefinition timer = timerWith();
    Caller caller = Caller.PLAIN.knowing(calendars::get);
    Entry entry = new Entry();
    Transition last;
    long now = BEGINNING;

    static long at(long minute) {
        return BEGINNING + minute * MINUTE;
    }

    static BusinessHours daily(String span) {
        return BusinessHours.in(ZoneOffset.UTC).open("mon-sun " + span).build();
    }

    /** The timeout is five minutes, unless the settings have stages. */
    static TimerDefinition timerWith(String... settings) {
        boolean staged = Stream.of(settings).anyMatch(setting -> setting.startsWith("stages["));
        StandardEnvironment environment = new StandardEnvironment();
        TestPropertyValues.of(Stream.concat(Stream.of(settings), staged ? Stream.empty() : Stream.of("timeout=5m"))
                        .map(setting -> "session-timer.timers.default." + setting))
                .and("session-timer.keep-history=1h")
                .applyTo(environment);
        return SettingsReader.read(environment).timer("default");
    }

    static TimerDefinition slaWith(String... settings) {
        return timerWith(Stream.concat(Stream.of(SLA), Stream.of(settings)).toArray(String[]::new));
    }

    Command.Start start() {
        return startIn(null);
    }

    Command.Start startIn(String hours) {
        return start(new StartRules(OwnStages.NONE, hours, null));
    }

    Command.Start start(StartRules rules) {
        long timeout = Micros.of(timer.firstStage().after());
        return new Command.Start(timer, timeout, false, false, false, OptionalLong.empty(), null, rules);
    }

    StopResult stop(long number) {
        return apply(new Command.Stop(timer, OptionalLong.of(number)));
    }

    void pause() {
        apply(new Command.Pause(timer));
    }

    void resume() {
        apply(new Command.Resume(timer));
    }

    void reschedule(OptionalLong time, boolean absolute, OwnStages stages, String hours) {
        assertThat(apply(new Command.Reschedule(timer, time, absolute, stages, hours, null, null)))
                .isTrue();
    }

    void rescheduleIn(long minutes) {
        reschedule(OptionalLong.of(minutes * MINUTE), false, OwnStages.NONE, null);
    }

    void rescheduleAt(long minute) {
        reschedule(OptionalLong.of(at(minute)), true, OwnStages.NONE, null);
    }

    void rescheduleStage(String stage, long minutes) {
        OwnStages stages = new OwnStages(Map.of(timer.storedStage(stage), minutes * MINUTE));
        reschedule(OptionalLong.empty(), false, stages, null);
    }

    void rescheduleHours(String hours) {
        reschedule(OptionalLong.empty(), false, OwnStages.NONE, hours);
    }

    /** Waits until the head is due, if it is not. */
    void claim() {
        now = Math.max(now, entry.head().claimableAt());
        assertThat(apply(new Command.Claim(timer, "token", MINUTE, false))).isTrue();
    }

    Settled settle(Ending ending) {
        return apply(new Command.Settle(timer, "token", ending));
    }

    Settled deliver(Ending ending) {
        claim();
        return settle(ending);
    }

    void handle() {
        deliver(new Ending.Handled(0));
    }

    void failFor(long minutes) {
        deliver(new Ending.Failed("The chat service is down", false, OptionalLong.of(minutes * MINUTE), 0));
    }

    void die() {
        deliver(new Ending.Failed("The chat is gone", true, OptionalLong.empty(), 0));
    }

    TimerStatus status() {
        return apply(new Command.Status(timer)).orElseThrow().resolve(calendars::get);
    }

    void assertDueAt(long minute) {
        assertThat(Micros.toInstant(entry.current.dueAt)).isEqualTo(Micros.toInstant(at(minute)));
    }

    HistoryNote lastNote() {
        return notes.get(notes.size() - 1);
    }

    <R> R apply(Command<R> command) {
        last = new Transition(entry, now, 0, caller);
        R result = last.apply(command);
        entry = last.entry();
        notes.addAll(last.notes());
        return result;
    }
}
