package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.OwnStages;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatsTest extends OneEntry {

    @Test
    void aClockThatHasGoneBackPastTheStartSkipsNoOccurrence() {
        timer = timerWith("every=10m", "stages-from=start");
        apply(start());
        now = at(-45);
        apply(new Command.FireNow(timer));

        handle();

        assertThat(entry.current.occurrence).isEqualTo(2);
        assertDueAt(-35);
    }

    @Test
    void theHistoryHasEachOccurrenceWithTheNextOnesDeadline() {
        timer = slaWith();
        apply(start());

        handle();

        assertThat(lastNote().action()).isEqualTo("handled");
        assertThat(lastNote().next()).hasValue(at(90));
    }

    @ParameterizedTest
    @CsvSource({"false, RELEASED, dropped", "true, GIVEN_UP, given_up"})
    void aMissedOccurrenceIsGivenUpOnlyIfItWasTried(boolean wasTried, Settled result, String action) {
        timer = slaWith();
        apply(start());
        if (wasTried) {
            failFor(1);
        }
        now = at(130);

        assertThat(deliver(new Ending.Missed())).isEqualTo(result);
        assertThat(lastNote().action()).isEqualTo(action);
        assertDueAt(120);
    }

    @ParameterizedTest
    @CsvSource({"drop, DROPPED, dropped", "postpone, POSTPONED, postponed"})
    void anOverdueOccurrenceIsLeftOutUnderTheActionsName(String overdue, Settled result, String action) {
        timer = slaWith("overdue.action=" + overdue, "overdue.after=1m");
        apply(start());
        now = at(70);

        assertThat(deliver(new Ending.Overdue(0))).isEqualTo(result);
        assertThat(lastNote().action()).isEqualTo(action);
        assertDueAt(90);
    }

    @Test
    void aNewTimeForTheStageCountsTheOccurrencesThatHaveCome() {
        timer = slaWith();
        apply(start());
        handle();

        rescheduleStage("remind", 100);
        assertDueAt(130);
        handle();

        assertDueAt(160);
    }

    @Test
    void aNewTimeThatComesDuringAHandlerMovesTheNextOccurrence() {
        timer = slaWith();
        apply(start());
        claim();

        rescheduleStage("remind", 100);
        settle(new Ending.Handled(0));

        assertDueAt(130);
    }

    @Test
    void aRescheduleOfAnotherStageDuringAHandlerKeepsAMovedOccurrence() {
        timer = slaWith();
        apply(start());
        rescheduleIn(10);
        claim();

        rescheduleStage("breach", 300);
        settle(new Ending.Handled(0));

        assertDueAt(40);
    }

    @ParameterizedTest
    @CsvSource({"start, 95", "previous, 75"})
    void afterNewHoursDuringAHandlerTheOccurrencesCountAsTheirStagesDo(String stagesFrom, long due) {
        calendars.put("early", daily("09:00-09:25"));
        calendars.put("late", daily("10:00-17:00"));
        timer = timerWith("every=15m", "stages-from=" + stagesFrom);
        apply(startIn("early"));
        handle();
        claim();

        rescheduleHours("late");
        settle(new Ending.Handled(0));

        assertDueAt(due);
    }

    @Test
    void aRescheduleDuringARetryLeavesTheLaterOccurrences() {
        timer = timerWith("every=30m");
        apply(start());
        now = at(15);
        deliver(new Ending.Released(true));

        reschedule(OptionalLong.empty(), false, OwnStages.NONE, null);
        assertDueAt(15);
        handle();

        assertDueAt(35);
    }

    @Test
    void countedFromThePreviousStageANewTimeTakesTheOccurrencesAlong() {
        timer = timerWith("every=30m");
        apply(start());
        handle();

        rescheduleStage("timeout", 10);
        handle();

        assertDueAt(5 + 10 + 30);
    }

    @Test
    void aMovedOccurrenceStillTellsItsStagesDeadline() {
        timer = slaWith();
        apply(start());
        handle();

        rescheduleAt(100);

        assertThat(status().deadlines()).containsEntry("remind", Micros.toInstant(at(70)));
    }

    @Test
    void aMovedOccurrenceGivesWayToAStageThatIsBroughtForwardToIt() {
        timer = slaWith();
        apply(start());
        handle();
        rescheduleAt(100);

        rescheduleStage("breach", 100);

        assertThat(status().stage()).isEqualTo("breach");
    }

    @Test
    void aStageThatOvertakesARepeatAndIsOverdueCountsItsOwnFromTheStart() {
        timer = slaWith();
        apply(start());
        handle();
        now = at(80);

        rescheduleStage("breach", 70);
        handle();

        assertDueAt(70 + 120);
    }
}
