package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.LATE;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.OUTLASTED_CUT_OFF;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_EXCEPTION;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_SHUTDOWN;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.UNEXPLAINED_ATTEMPT;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.UNEXPLAINED_REPEAT;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.INSTANCE_STALL;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.KILL;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.PARTITION;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.REDIS_STALL;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.RESTART;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.SCRIPT_FLUSH;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.SHUTDOWN;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.REDIS;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.INTERRUPTED;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.THREW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;

import org.junit.jupiter.api.Test;

class LatenessRulesTest {

    @Test
    void withoutAFaultATimeoutBeginsWithinTheTolerance() {
        assertClean(beginningAt(3000));
        assertFinds(beginningAt(3002), LATE);
    }

    @Test
    void aStopDoesNotMakeUpForADeliveryThatWasOverdue() {
        assertClean(started().stop(2900, STOPPED));
        assertFinds(started().stop(3100, STOPPED), LATE);
    }

    @Test
    void afterAStallEverythingComesWithinTheToleranceAsAttemptOne() {
        assertClean(stalled(beginningAt(5900)));
        assertFinds(stalled(beginningAt(6100)), LATE);
        assertFinds(stalled(beginningAt(4100).attempt(2)), UNEXPLAINED_ATTEMPT);
        assertFinds(stalled(beginningAt(19_000).attempt(2)), LATE, UNEXPLAINED_ATTEMPT);
    }

    @Test
    void aStallExplainsNoRepeat() {
        assertFinds(
                beginningAt(1002)
                        .delivered(1001, 4100, 4101)
                        .underTheDefaultLease()
                        .fault(INSTANCE_STALL, "a", 1003, 4000),
                UNEXPLAINED_REPEAT);
    }

    @Test
    void whatAKilledInstanceHadClaimedWaitsForTheLease() {
        assertClean(beginningAt(5000).attempt(2).fault(KILL, "b", 1005, 1010));
        assertFinds(beginningAt(5010).attempt(2).fault(KILL, "b", 1005, 1010), LATE);
    }

    @Test
    void aFaultThatShouldHoldNothingBackDoesNot() {
        assertFinds(beginningAt(3100).fault(SCRIPT_FLUSH, REDIS, 1000, 1005), LATE);
        assertFinds(beginningAt(3100).fault(SHUTDOWN, "b", 1000, 2500), LATE);
    }

    @Test
    void overlappingFaultsAddUpButALaterOneDoesNot() {
        assertClean(beginningAt(8000).fault(KILL, "b", 1005, 1010).fault(RESTART, REDIS, 2500, 6500));
        assertFinds(beginningAt(8000).fault(KILL, "b", 1005, 1010).fault(RESTART, REDIS, 3500, 6500), LATE);
    }

    @Test
    void twoShortFaultsCanCostALeaseTogether() {
        assertFinds(
                started()
                        .delivered(1001, 1002, 3600)
                        .stop(3200, STOPPED)
                        .fault(RESTART, REDIS, 1100, 2000)
                        .togetherWith(PARTITION, "a", 1900, 2800),
                OUTLASTED_CUT_OFF);
    }

    @Test
    void aRetryIsHeldToTheSameBound() {
        assertFinds(beginningAt(1002).exit(THREW).delivered(1001, 3100, 3101), LATE, REPEAT_AFTER_EXCEPTION);
    }

    @Test
    void aTimeoutThatHasLostTwoLeasesMayWaitItsTurn() {
        assertClean(beginningAt(20_000).attempt(3).fault(KILL, "b", 1005, 1010));
    }

    @Test
    void aHandlerThatAShutdownInterruptedRunsAgainWithoutABackoff() {
        assertFinds(interrupted().delivered(1001, 1100, 1101), REPEAT_AFTER_SHUTDOWN);
        assertFinds(interrupted().delivered(1001, 61_000, 61_001), REPEAT_AFTER_SHUTDOWN, LATE);
        assertFinds(interrupted(), LOST);
    }

    private static Story beginningAt(long time) {
        return started().delivered(1001, time, time + 1);
    }

    private static Story stalled(Story story) {
        return story.underTheDefaultLease().fault(REDIS_STALL, REDIS, 1000, 4000);
    }

    private static Story interrupted() {
        return beginningAt(1002).on("b").exit(INTERRUPTED);
    }
}
