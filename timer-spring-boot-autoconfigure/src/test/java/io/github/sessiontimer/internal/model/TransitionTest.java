package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.config.SettingsReader;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.core.env.StandardEnvironment;

/** Corners of the rules, on one entry and without a store. The contract has the rest. */
class TransitionTest {

    private static final long MINUTE = 60_000_000;

    private final List<HistoryNote> notes = new ArrayList<>();
    private TimerDefinition timer = timerWith("keep-history=1h");
    private Entry entry = new Entry();
    private long now = 100 * MINUTE;

    @Test
    void aLatePauseOrResumeAnswersFalseAndIsNotedAsWhatItIs() {
        apply(start().numbered(4));
        apply(new Command.Pause(timer).numbered(7));

        assertThat(apply(new Command.Pause(timer).numbered(5))).isFalse();
        assertThat(apply(new Command.Resume(timer).numbered(6))).isFalse();
        assertThat(notes).extracting(HistoryNote::text).endsWith("a late pause", "a late resume");
    }

    @Test
    void aNumberedPauseHoldsAHigherStartThatTakesOverAfterTheTimerHasFired() {
        apply(start().numbered(4));
        apply(start().numbered(6));
        deliver(new Ending.Handled(0));

        apply(new Command.Pause(timer).numbered(7));
        stop(5);

        assertThat(entry.current.sequence).hasValue(6);
        assertThat(entry.current.isPaused()).isTrue();
    }

    @Test
    void aPauseOfAnOverdueOccurrencePutsTheNextOffOnlyByItsOwnLength() {
        timer = timerWith("timers.default.every=10m");
        long began = now;
        apply(start());
        now += 7 * MINUTE;
        apply(new Command.Pause(timer));
        now += 10 * MINUTE;
        apply(new Command.Resume(timer));

        deliver(new Ending.Handled(0));

        assertThat(entry.current.dueAt).isEqualTo(began + (5 + 10 + 10) * MINUTE);
    }

    @Test
    void aLateStopEndsTheReplayOfAnEarlierStart() {
        apply(start().numbered(4));
        die();
        apply(start().numbered(6));
        deliver(new Ending.Handled(0));
        assertThat(apply(new Command.Replay(timer, now))).isEqualTo(1);

        stop(5);

        assertThat(entry.isLive()).isFalse();
    }

    @Test
    void aClockThatHasGoneBackPastTheStartSkipsNoOccurrence() {
        timer = timerWith("timers.default.every=10m", "timers.default.stages-from=start");
        apply(start());
        now -= 45 * MINUTE;
        apply(new Command.FireNow(timer));

        deliver(new Ending.Handled(0));

        assertThat(entry.current.occurrence).isEqualTo(2);
        assertThat(entry.current.dueAt).isEqualTo(now + 10 * MINUTE);
    }

    private Command.Start start() {
        return new Command.Start(timer, 5 * MINUTE, false, false, false, OptionalLong.empty(), null);
    }

    private void stop(long number) {
        apply(new Command.Stop(timer, OptionalLong.of(number)));
    }

    private void die() {
        deliver(new Ending.Failed("The chat service is down", true, OptionalLong.empty(), 0));
    }

    private void claim() {
        now = Math.max(now, entry.head().claimableAt());
        assertThat(apply(new Command.Claim(timer, "token", MINUTE, false))).isTrue();
    }

    private void deliver(Ending ending) {
        claim();
        apply(new Command.Settle(timer, "token", ending));
    }

    private <R> R apply(Command<R> command) {
        Transition transition = new Transition(entry, now, 0, Caller.PLAIN);
        R result = transition.apply(command);
        entry = transition.entry();
        notes.addAll(transition.notes());
        return result;
    }

    private static TimerDefinition timerWith(String... settings) {
        StandardEnvironment environment = new StandardEnvironment();
        TestPropertyValues.of(Stream.of(settings).map(setting -> "session-timer." + setting))
                .and("session-timer.timers.default.timeout=5m")
                .applyTo(environment);
        return SettingsReader.read(environment).timer("default");
    }
}
