package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.AFTER_STOP;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.EARLY;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LATE;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.NEVER_STARTED;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_EXCEPTION;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.UNEXPLAINED_REPEAT;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_ANSWER;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedWith;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.FREEZE;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.KILL;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.CUT_OFF;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.GAVE_UP;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.THREW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ALREADY_RUNNING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.FIRING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.NOT_FOUND;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESTARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STALE;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;

import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import org.junit.jupiter.api.Test;

class OwedDeliveryRulesTest {

    @Test
    void aStartExcusesNoLossOfTheDeliveryBesideIt() {
        assertFinds(failedAndStarted().delivered(1001, 1103, 1104).delivered(2051, 2052, 2053), REPEAT_AFTER_EXCEPTION);
        assertFinds(failedAndStarted().delivered(2051, 2052, 2053), LOST);
        assertFinds(started().start(1050, STARTED).delivered(2051, 2052, 2053), LOST);
        assertFinds(
                started()
                        .delivered(1001, 1002, 1100)
                        .exit(CUT_OFF)
                        .fault(KILL, "a", 1100, 1110)
                        .start(1050, STARTED)
                        .delivered(2051, 2052, 2053),
                LOST);
    }

    @Test
    void aStartDoesNotJoinATimerWhoseLastStageHasBegun() {
        assertFinds(started().delivered(1001, 1002, 1150).start(1050, ALREADY_RUNNING), WRONG_ANSWER);
    }

    @Test
    void theNewTimerWaitsForTheOwedDeliveryAndNoLonger() {
        assertClean(startedBesideAHandler().currentAt(5990).delivered(2051, 6001, 6002));
        assertFinds(startedBesideAHandler().delivered(2051, 2052, 2053), EARLY);
        assertFinds(startedBesideAHandler().delivered(2051, 8100, 8101), LATE);
    }

    @Test
    void aStopEndsBoth() {
        assertClean(failedAndStarted().stop(1060, STOPPED));
        assertClean(startedBesideAHandler().stop(1100, FIRING));
        assertFinds(startedBesideAHandler().stop(1100, STOPPED), AFTER_STOP);
        assertFinds(
                failedAndStarted().stop(1060, STOPPED).delivered(1001, 1103, 1104), AFTER_STOP, REPEAT_AFTER_EXCEPTION);
    }

    @Test
    void aRestartEndsTheOwedDelivery() {
        assertClean(startedBesideAHandler().restart(1100, RESTARTED).delivered(2101, 2102, 2103));
        assertFinds(
                startedBesideAHandler().currentAt(5990).restart(1100, RESTARTED).delivered(2101, 2102, 2103),
                AFTER_STOP);
    }

    @Test
    void aLateStopEndsOnlyWhatIsOwedToAStartBelowIt() {
        assertClean(numberedBesideAFailure()
                .stop(1060, 5, STALE)
                .delivered(2051, 2052, 2053)
                .numbered(6));
        assertFinds(
                numberedBesideAFailure()
                        .stop(1060, 3, STALE)
                        .delivered(2051, 2052, 2053)
                        .numbered(6),
                LOST);
    }

    @Test
    void aDeadLetterStaysThroughAStartAndIsNotRetried() {
        assertClean(dead().start(1050, STARTED).delivered(2051, 2052, 2053).stop(3000, STOPPED));
        assertFinds(dead().start(1050, STARTED).delivered(2051, 2052, 2053).stop(3000, NOT_FOUND), LOST);
        assertFinds(dead().delivered(1001, 1103, 1104), UNEXPLAINED_REPEAT);
    }

    @Test
    void aHandlersOwnStopEndsTheLaterStagesAndNotItsDelivery() {
        assertClean(stoppedByItsHandler());
        assertFinds(stoppedByItsHandler().secondStage(1305, 1306, 1307), NEVER_STARTED);
        assertFinds(stoppedByItsHandler().exit(THREW), LOST);
        assertFinds(stoppedByItsHandler().exit(CUT_OFF).fault(KILL, "a", 1003, 1010), LOST);
    }

    @Test
    void theStopOfAHandlerThatHasLostItsLeaseEndsTheDelivery() {
        assertClean(startedWith(OwnStages.STOPPED_BY_HANDLER)
                .delivered(1001, 1002, 3600)
                .exit(THREW)
                .fault(FREEZE, "a", 1003, 3500));
    }

    private static Story failedAndStarted() {
        return started().delivered(1001, 1002, 1003).exit(THREW).start(1050, STARTED);
    }

    private static Story startedBesideAHandler() {
        return started().delivered(1001, 1002, 6000).start(1050, STARTED);
    }

    private static Story numberedBesideAFailure() {
        return new Story()
                .start(0, 4, STARTED)
                .delivered(1001, 1002, 1003)
                .numbered(4)
                .exit(THREW)
                .start(1050, 6, STARTED);
    }

    private static Story dead() {
        return started().delivered(1001, 1002, 1003).exit(GAVE_UP);
    }

    private static Story stoppedByItsHandler() {
        return startedWith(OwnStages.STOPPED_BY_HANDLER).delivered(1001, 1002, 1003);
    }
}
