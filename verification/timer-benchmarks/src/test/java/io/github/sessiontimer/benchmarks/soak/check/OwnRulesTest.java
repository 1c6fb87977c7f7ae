package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedWith;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedWithStages;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ACCEPTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.APPLIED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.IN_DOUBT;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.PAUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESUMED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import org.junit.jupiter.api.Test;

/** A reschedule asks for the same 1000 ms as a start, so one at 500 sets the deadline 1501. */
class OwnRulesTest {

    @Test
    void nothingRevivesAStoppedTimer() {
        assertClean(stopped().reschedule(500, UNCHANGED).fireNow(600, UNCHANGED));
        assertClean(stopped().reschedule(500, APPLIED));

        assertFinds(stopped().reschedule(500, ACCEPTED), Finding.WRONG_ANSWER);
        assertFinds(stopped().reschedule(500, APPLIED).delivered(1501, 1505, 1510), Finding.REVIVED);
        assertFinds(stopped().fireNow(500, IN_DOUBT).delivered(501, 505, 510), Finding.REVIVED);
    }

    @Test
    void nothingRevivesATimerThatHasFired() {
        assertClean(started().delivered(1001, 1005, 1010).reschedule(1100, UNCHANGED));

        assertFinds(
                started().delivered(1001, 1005, 1010).reschedule(1100, ACCEPTED).delivered(2101, 2105, 2110),
                Finding.REVIVED);
    }

    @Test
    void aRescheduleReplacesTheDeadlineAndKeepsThePayload() {
        assertClean(started().reschedule(500, ACCEPTED).delivered(1501, 1505, 1510));

        assertFinds(started().reschedule(500, ACCEPTED), Finding.LOST);
        assertFinds(
                started().reschedule(500, ACCEPTED).delivered(1501, 1505, 1510).payload("other"), Finding.WRONG_EVENT);
        assertViolates(started().reschedule(500, ACCEPTED).delivered(1001, 1005, 1010));
        assertViolates(started().reschedule(500, APPLIED).delivered(1001, 1005, 1010));
        assertViolates(started().reschedule(500, UNCHANGED).delivered(1001, 1005, 1010));
    }

    @Test
    void aRescheduleKeepsThePause() {
        assertClean(started()
                .pause(100, PAUSED)
                .reschedule(500, ACCEPTED)
                .resume(3000, RESUMED)
                .delivered(4001, 4005, 4010));

        assertViolates(started().pause(100, PAUSED).reschedule(500, ACCEPTED).delivered(1501, 1505, 1510));
    }

    @Test
    void aRescheduleMovesTheStageThatIsWaiting() {
        assertClean(startedWithStages()
                .delivered(1001, 1005, 1010)
                .reschedule(1100, ACCEPTED)
                .secondStage(2101, 2105, 2110));

        assertFinds(startedWithStages().reschedule(500, ACCEPTED).secondStage(1501, 1505, 1510), Finding.LOST);
    }

    @Test
    void aRescheduleThatMeetsAHandlerLeavesTheNextStageAlone() {
        assertClean(startedWithStages()
                .delivered(1001, 1005, 1200)
                .reschedule(1100, ACCEPTED)
                .secondStage(1501, 1505, 1510));
    }

    @Test
    void aRescheduleEndsTheRetriesWithANewEvent() {
        assertClean(started()
                .delivered(1001, 1005, 1010)
                .exit(Exit.THREW)
                .reschedule(1050, ACCEPTED)
                .delivered(2051, 2055, 2060));
    }

    @Test
    void fireNowMakesTheStageDueAndEndsAPause() {
        assertClean(started().pause(100, PAUSED).fireNow(500, ACCEPTED).delivered(501, 505, 510));

        assertFinds(started().fireNow(500, ACCEPTED).delivered(1001, 1005, 1010), Finding.WRONG_ANSWER);
        assertFinds(started().fireNow(500, UNCHANGED).delivered(1001, 1005, 1010), Finding.WRONG_ANSWER);
    }

    @Test
    void fireNowKeepsTheEventOfARetry() {
        assertFinds(
                started()
                        .delivered(1001, 1005, 1010)
                        .exit(Exit.THREW)
                        .fireNow(1050, ACCEPTED)
                        .delivered(1001, 1055, 1060),
                Finding.REPEAT_AFTER_EXCEPTION);
    }

    @Test
    void aPauseAndAResumeInAChangeCountThoughTheyHaveNoAnswer() {
        assertClean(started().pause(100, APPLIED).resume(600, APPLIED).delivered(1501, 1505, 1510));

        assertViolates(started().pause(100, APPLIED).resume(600, APPLIED).delivered(1001, 1005, 1010));
    }

    @Test
    void aSkippedStageIsNotDelivered() {
        assertClean(startedWith(OwnStages.SKIP_FIRST).secondStage(1001, 1005, 1010));
        assertClean(startedWith(OwnStages.SKIP_SECOND).delivered(1001, 1005, 1010));

        assertFinds(startedWith(OwnStages.SKIP_FIRST).delivered(1001, 1005, 1010), Finding.NEVER_STARTED, Finding.LOST);
        assertFinds(
                startedWith(OwnStages.SKIP_SECOND).delivered(1001, 1005, 1010).secondStage(1311, 1315, 1320),
                Finding.NEVER_STARTED);
    }

    @Test
    void aStartsOwnStageHoldsThroughAReschedule() {
        assertClean(rescheduledWithALaterSecondStage().secondStage(2211, 2215, 2220));

        assertThat(rescheduledWithALaterSecondStage()
                        .secondStage(1811, 1815, 1820)
                        .result()
                        .findings())
                .containsKey(Finding.EARLY);
    }

    private static Story stopped() {
        return started().stop(100, STOPPED);
    }

    private static Story rescheduledWithALaterSecondStage() {
        return startedWith(OwnStages.LATER_SECOND).reschedule(500, ACCEPTED).delivered(1501, 1505, 1510);
    }

    /** For a history that several readings explain equally badly. */
    private static void assertViolates(Story story) {
        assertThat(story.result().passed()).isFalse();
    }
}
