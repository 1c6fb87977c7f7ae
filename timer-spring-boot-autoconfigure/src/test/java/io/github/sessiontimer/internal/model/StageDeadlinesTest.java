package io.github.sessiontimer.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.internal.definition.Micros;
import org.junit.jupiter.api.Test;

class StageDeadlinesTest extends OneEntry {

    private long listedBreach() {
        return entry.current.stageDeadlines.get(timer.storedStage("breach"));
    }

    /** As a deploy does that turns {@code stages-from: start} on. */
    private void startBeforeStagesCountFromTheStart() {
        timer = slaWith("stages-from=previous", "stages[0].times=1");
        apply(start());
        timer = slaWith("stages[0].times=1");
        now = at(10);
    }

    @Test
    void anEarlierTimerTellsItsBreachByTheStartThatItsDeadlineSuggests() {
        startBeforeStagesCountFromTheStart();

        assertThat(status().deadlines()).containsEntry("breach", Micros.toInstant(at(240)));
        assertThat(Following.of(entry.current, timer, calendars::get)).isEqualTo(new Following(at(240), false));
        assertThat(apply(new Command.ListStages(timer))).isTrue();
        assertThat(listedBreach()).isEqualTo(at(240));
    }

    @Test
    void anEarlierTimerGoesOnFromThatStart() {
        startBeforeStagesCountFromTheStart();

        handle();

        assertDueAt(240);
    }

    @Test
    void anEarlierTimerIsRescheduledFromThatStart() {
        startBeforeStagesCountFromTheStart();

        rescheduleStage("remind", 30);

        assertDueAt(30);
    }

    @Test
    void thereIsNothingToWorkOutWithoutATimer() {
        assertThat(apply(new Command.ListStages(slaWith()))).isFalse();
    }

    @Test
    void aTimerLeavesTheListsAtItsNextChangeOnceStagesNoLongerCountFromTheStart() {
        timer = slaWith();
        apply(start());
        timer = slaWith("stages-from=previous", "stages[0].times=1");

        rescheduleIn(10);

        assertThat(entry.current.stageDeadlines).isEmpty();
    }

    @Test
    void aCallThatChangesNoTimeWorksNothingOutAgain() {
        timer = slaWith();
        apply(startIn("office"));
        calendars.clear();

        claim();

        assertThat(listedBreach()).isEqualTo(at(240));
    }

    @Test
    void aHigherStartBringsItsDeadlinesAlongWithoutItsCalendar() {
        timer = slaWith();
        apply(startIn("office").numbered(4));
        now = at(10);
        apply(startIn("office").numbered(6));
        calendars.clear();

        stop(5);

        assertThat(listedBreach()).isEqualTo(at(250));
    }
}
