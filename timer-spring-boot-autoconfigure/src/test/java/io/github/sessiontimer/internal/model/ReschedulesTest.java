package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.internal.definition.OwnStages;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReschedulesTest extends OneEntry {

    @ParameterizedTest
    @CsvSource({"fire, 5", "drop, 20"})
    void firingWhatIsDueMovesItOnlyIfItCouldBeTooLate(String overdue, long due) {
        timer = timerWith("overdue.action=" + overdue, "overdue.after=1m");
        apply(start());
        now = at(20);

        apply(new Command.FireNow(timer));

        assertDueAt(due);
    }

    @Test
    void newHoursCountAnSlaFromItsStart() {
        timer = slaWith();
        apply(startIn("office"));
        handle();
        rescheduleIn(5);

        rescheduleHours("mornings");
        assertDueAt(DAY + 30);
        handle();

        assertDueAt(2 * DAY);
    }

    @Test
    void aGivenDeadlineOutlastsAPauseInBusinessHours() {
        apply(startIn("office"));
        rescheduleAt(100);

        pause();
        resume();

        assertDueAt(100);
    }

    @Test
    void aSnoozeThatARescheduleCouldNotShortenOutlastsAPause() {
        apply(startIn("office"));
        deliver(new Ending.Snoozed(60 * MINUTE));
        rescheduleStage("timeout", 10);

        pause();
        resume();

        assertDueAt(65);
    }

    @Test
    void aRetryThatWasRescheduledOutlastsAPause() {
        timer = timerWith("retry.jitter=0");
        apply(startIn("office"));
        failFor(10);
        reschedule(OptionalLong.empty(), false, OwnStages.NONE, null);

        pause();
        resume();

        assertDueAt(15);
    }

    @Test
    void whatWasFiredStaysDueUnderNewHours() {
        apply(startIn("office"));
        apply(new Command.FireNow(timer));

        rescheduleHours("mornings");

        assertDueAt(0);
    }

    @Test
    void aStagesNewTimeReplacesTheStartsOwnForAPostponement() {
        timer = timerWith("overdue.action=postpone", "overdue.after=1m");
        apply(new Command.Start(timer, 40 * MINUTE, false, true, false, OptionalLong.empty(), null));
        rescheduleStage("timeout", 10);
        now = at(100);

        deliver(new Ending.Overdue(0));

        assertDueAt(110);
    }

    @Test
    void aChangeThatMovesNothingLeavesAnOverdueTimerItsPlace() {
        apply(start());
        now = at(20);

        reschedule(OptionalLong.empty(), false, OwnStages.NONE, null);

        assertDueAt(5);
    }
}
