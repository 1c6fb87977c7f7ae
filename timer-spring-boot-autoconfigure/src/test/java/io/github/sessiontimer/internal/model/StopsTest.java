package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.StopResult;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopsTest extends OneEntry {

    @Test
    void aLateStopEndsTheReplayOfAnEarlierStart() {
        apply(start().numbered(4));
        die();
        apply(start().numbered(6));
        handle();
        assertThat(apply(new Command.Replay(timer, now))).isEqualTo(1);

        stop(5);

        assertThat(entry.isLive()).isFalse();
    }

    @Test
    void aLateStopEndsOnlyTheDeadLettersAndOwedDeliveriesThatCameBeforeIt() {
        apply(start().numbered(4));
        die();
        apply(start().numbered(6));
        die();
        apply(start().numbered(7));
        failFor(1);
        apply(start().numbered(8));

        stop(5);

        assertThat(entry.countdowns()).map(each -> each.sequence.getAsLong()).containsExactly(7L, 8L, 6L);
    }

    @Test
    void aHigherStartWhoseDeadlineIsTheVeryEndOfTheLifetimeFiresOnce() {
        timer = timerWith("max-lifetime=7m");
        apply(start().numbered(4));
        now = at(2);
        apply(new Command.Start(timer, 5 * MINUTE, false, false, true, OptionalLong.of(6), null));
        handle();

        stop(5);

        assertThat(entry.isLive()).isFalse();
        assertThat(entry.restsOn).isEmpty();
    }

    @Test
    void makingWayEndsATimerThatWaits() {
        apply(start());

        assertThat(apply(new Command.MakeWay(timer, true))).isEqualTo(StopResult.STOPPED);
        assertThat(entry.isLive()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, false", "false, true"})
    void makingWayKeepsADeliveryThatHasBegunOnlyIfAskedTo(boolean keepsOwed, boolean isReplaced) {
        apply(start());
        failFor(1);
        if (isReplaced) {
            apply(start());
        }

        apply(new Command.MakeWay(timer, keepsOwed));

        assertThat(entry.countdowns()).hasSize(keepsOwed ? 1 : 0);
    }

    @Test
    void anErasureLeavesNothingAndTellsWhetherThereWasAnything() {
        apply(start().numbered(4));
        die();
        Transition both = new Transition(entry, now, 0, caller);

        both.apply(start());

        assertThat(both.erasesHistory()).isFalse();
        assertThat(both.apply(new Command.Erase(timer))).isTrue();
        assertThat(both.apply(new Command.Erase(timer))).isFalse();
        assertThat(both.entry()).isEqualTo(new Entry());
        assertThat(both.notes()).isEmpty();
        assertThat(both.erasesHistory()).isTrue();
    }
}
