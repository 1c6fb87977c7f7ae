package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.EARLY;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LATE;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_EXCEPTION;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WHILE_PAUSED;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_ANSWER;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedWithStages;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.THREW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.IN_DOUBT;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.PAUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.REFUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESTARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESUMED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PauseRulesTest {

    @Test
    void aSuspendedGroupBeginsOnlyWhatMayHaveBeenClaimedAndIsStillOwed() {
        assertClean(Story.started().suspended(500, 5000).delivered(1001, 9000, 9010));
        assertClean(Story.started().suspended(1002, 5000).delivered(1001, 1005, 1010));
        assertFinds(Story.started().suspended(500, 5000).delivered(1001, 1005, 1010), Finding.WHILE_PAUSED);
        assertFinds(Story.started().suspended(500, 5000), Finding.LOST);
    }

    @Test
    void aResumeGivesBackTheTimeThatWasLeft() {
        assertClean(resumed().delivered(5601, 5602, 5603));
        assertFinds(resumed().delivered(1001, 5002, 5003), EARLY);
        assertFinds(resumed().delivered(6001, 6002, 6003), LATE);
        assertFinds(resumed(), LOST);
    }

    @Test
    void aTimerThatStaysPausedIsNotLost() {
        assertClean(paused());
        assertClean(paused().resume(5000, REFUSED));
        assertClean(paused().stop(9000, STOPPED));
    }

    @Test
    void noHandlerBeginsWhileItIsPaused() {
        assertFinds(paused().delivered(1001, 1002, 1003), WHILE_PAUSED, EARLY);
        assertFinds(failedAndPaused().delivered(1001, 1103, 1104), WHILE_PAUSED, REPEAT_AFTER_EXCEPTION);
    }

    @Test
    void aRetryWaitsForTheResumeAndKeepsItsDeadline() {
        assertFinds(failedAndPaused().resume(9000, RESUMED).delivered(1001, 9050, 9051), REPEAT_AFTER_EXCEPTION);
    }

    @Test
    void aPauseDuringTheFirstStageHoldsTheSecond() {
        assertClean(pausedWhileClaimed().secondStage(5301, 5302, 5303));
        assertFinds(pausedWhileClaimed().secondStage(1320, 1321, 1322), WHILE_PAUSED, EARLY);
    }

    @Test
    void aRestartLeavesItPausedWithTheWholeTimeout() {
        assertClean(paused().restart(2000, RESTARTED).resume(5000, RESUMED).delivered(6001, 6002, 6003));
        assertFinds(paused().restart(2000, RESTARTED).delivered(3001, 3002, 3003), WHILE_PAUSED, EARLY);
    }

    @Test
    void aPausedTimerIsStillThere() {
        assertFinds(paused().start(2000, STARTED).stop(2100, STOPPED), LOST);
        assertFinds(paused().resume(2000, UNCHANGED), WRONG_ANSWER);
        assertFinds(paused().pause(2000, PAUSED), WRONG_ANSWER);
    }

    @Test
    void aPauseFindsNothingToHoldOnlyOnceTheLastStageIsDue() {
        assertClean(started().delivered(1001, 1002, 1150).pause(1050, UNCHANGED).resume(1200, UNCHANGED));
        assertFinds(started().pause(400, UNCHANGED).delivered(1001, 1002, 1003), LOST);
    }

    @Test
    void aPauseInDoubtMayOrMayNotHold() {
        assertClean(started().pause(400, IN_DOUBT).delivered(1001, 1002, 1003).resume(5000, UNCHANGED));
        assertClean(started().pause(400, IN_DOUBT).resume(5000, RESUMED).delivered(5601, 5602, 5603));
        assertThat(started()
                        .pause(400, IN_DOUBT)
                        .resume(5000, UNCHANGED)
                        .result()
                        .passed())
                .isFalse();
    }

    private static Story paused() {
        return started().pause(400, PAUSED);
    }

    private static Story resumed() {
        return paused().resume(5000, RESUMED);
    }

    private static Story failedAndPaused() {
        return started().delivered(1001, 1002, 1003).exit(THREW).pause(1050, PAUSED);
    }

    private static Story pausedWhileClaimed() {
        return startedWithStages()
                .pause(1005, PAUSED)
                .delivered(1001, 1010, 1011)
                .resume(5000, RESUMED);
    }
}
