package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PausesTest extends OneEntry {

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
        handle();

        apply(new Command.Pause(timer).numbered(7));
        stop(5);

        assertThat(entry.current.sequence).hasValue(6);
        assertThat(entry.current.isPaused()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPauseOfAnOverdueOccurrencePutsTheNextOffOnlyByItsOwnLength(boolean inItsHandler) {
        timer = timerWith("every=10m");
        apply(start());
        now = at(7);
        if (inItsHandler) {
            claim();
        }
        pause();
        now = at(17);
        resume();

        if (!inItsHandler) {
            claim();
        }
        settle(new Ending.Handled(0));

        assertDueAt(5 + 10 + 10);
    }

    @Test
    void aPauseOfAnOccurrenceThatIsOverdueSinceYesterdayCountsOnlyOpenTime() {
        timer = timerWith("every=100m");
        apply(startIn("mornings"));
        now = at(DAY);
        pause();
        resume();

        handle();

        assertDueAt(DAY + 45);
    }

    @Test
    void aPauseAfterAnEditOfTheCalendarMovesTheOccurrencesWithTheirStage() {
        timer = timerWith("every=10m");
        apply(startIn("office"));
        calendars.put("office", daily("10:00-17:00"));
        pause();
        resume();
        assertDueAt(65);

        handle();

        assertDueAt(75);
    }

    @Test
    void aDeadlineThatIsSetDuringAPauseMovesByTheRestOfIt() {
        apply(start());
        pause();
        now = at(10);
        rescheduleAt(30);
        now = at(15);

        resume();

        assertDueAt(35);
    }

    @Test
    void aPausedTimerTakesWhatItHasLeftIntoAnotherCalendar() {
        apply(startIn("office"));
        now = at(2);
        pause();
        now = at(100);
        rescheduleHours("mornings");

        resume();

        assertDueAt(DAY + 3);
    }
}
