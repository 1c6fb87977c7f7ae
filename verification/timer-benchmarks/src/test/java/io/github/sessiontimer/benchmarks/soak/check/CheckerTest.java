package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.AFTER_STOP;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.EARLY;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.NEVER_STARTED;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.OUTLASTED_CUT_OFF;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.OUTLASTED_FROZEN;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.OUTLASTED_REPLACED;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_EXCEPTION;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.REPEAT_AFTER_FAULT;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.UNEXPLAINED_REPEAT;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_ANSWER;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_EVENT;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.FAILOVER;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.FREEZE;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.KILL;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.MIGRATION;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.PARTITION;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.RESET;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.SCRIPT_FLUSH;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.SHUTDOWN;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.REDIS;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.CUT_OFF;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.THREW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ALREADY_RUNNING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ERROR;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.FIRING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.IN_DOUBT;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.NOT_FOUND;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.REFUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESTARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class CheckerTest {

    @Test
    void onlyABrokenPromiseFailsTheVerdict() {
        assertThat(repeated().fault(KILL, "a", 1004, 1010).result().passed()).isTrue();
        assertThat(repeated().result().passed()).isFalse();
        assertThat(repeated().result().examples()).singleElement().asString().startsWith("UNEXPLAINED_REPEAT");
    }

    @Test
    void onlyAnAnsweredStartCountsAsATimer() {
        CheckResult result = started()
                .start(100, ALREADY_RUNNING)
                .restart(200, REFUSED)
                .restart(300, IN_DOUBT)
                .restart(400, RESTARTED)
                .stop(500, STOPPED)
                .result();

        assertThat(Stream.of(Tally.CALLS, Tally.TIMERS, Tally.REFUSED, Tally.IN_DOUBT, Tally.STOPPED)
                        .map(result::count))
                .containsExactly(6L, 2L, 1L, 1L, 1L);
    }

    @Nested
    class Losses {

        @Test
        void aTimerThatWasHandledOrStoppedIsNotLost() {
            assertClean(started().delivered(1001, 1001, 1002));
            assertClean(started().stop(500, STOPPED));
            assertClean(started().stop(1005, FIRING));
            assertClean(started().restart(500, RESTARTED).delivered(1501, 1502, 1503));
        }

        @Test
        void aTimerThatWasNeverDeliveredIsLostWhateverTheFault() {
            assertFinds(started(), LOST);
            assertFinds(started().fault(FAILOVER, REDIS, 0, 3000), LOST);
        }

        @Test
        void aHandlerThatNeverReturnedDoesNotCount() {
            assertFinds(started().delivered(1001, 1002, 1003).exit(THREW), LOST);
            assertFinds(started().delivered(1001, 1002, 1100).exit(CUT_OFF).fault(KILL, "a", 1100, 1110), LOST);
        }

        @Test
        void aLaterCallThatFindsTheTimerGoneShowsALoss() {
            assertFinds(started().stop(500, NOT_FOUND), LOST);
            assertFinds(started().stop(5000, NOT_FOUND), LOST);
            assertFinds(started().start(500, STARTED).delivered(1501, 1502, 1503), LOST);
            assertClean(started().delivered(1001, 1002, 1003).stop(5000, NOT_FOUND));
        }

        @Test
        void aLateAcknowledgementThatRemovesTheNextTimerLosesIt() {
            assertFinds(started().delivered(1001, 1002, 1150).start(1050, STARTED), LOST);
        }

        @Test
        void aCallWithoutEffectExcusesNoLoss() {
            assertFinds(started().stop(500, REFUSED), LOST);
            assertFinds(started().start(500, ALREADY_RUNNING), LOST);
            assertFinds(started().start(500, IN_DOUBT), LOST);
        }
    }

    @Nested
    class Deadlines {

        @Test
        void aDeliveryBeforeItsDeadlineIsEarly() {
            assertFinds(started().delivered(1001, 1000, 1005), EARLY);
        }

        @Test
        void aDeadlineThatWasSetTooSoonIsEarly() {
            assertFinds(started().delivered(900, 901, 902), EARLY, LOST);
        }

        @Test
        void aStartThatFoundATimerRunningSetsNoDeadline() {
            assertFinds(started().start(500, ALREADY_RUNNING).delivered(1501, 1502, 1503), NEVER_STARTED, LOST);
        }
    }

    @Nested
    class CallsInDoubt {

        @Test
        void aStartInDoubtMayOrMayNotFire() {
            assertClean(new Story().start(0, IN_DOUBT));
            assertClean(new Story().start(0, IN_DOUBT).delivered(1001, 1002, 1003));
        }

        @Test
        void aStartInDoubtThatWasDeliveredMustBeHandled() {
            assertFinds(
                    new Story().start(0, IN_DOUBT).delivered(1001, 1002, 1003).exit(THREW), LOST);
        }

        @Test
        void aStopInDoubtMayOrMayNotStop() {
            assertClean(started().stop(500, IN_DOUBT));
            assertClean(started().stop(500, IN_DOUBT).delivered(1001, 1002, 1003));
        }

        @Test
        void aRefusedStartMustNotFire() {
            assertFinds(new Story().start(0, REFUSED).delivered(1001, 1002, 1003), NEVER_STARTED);
        }

        @Test
        void aStartInDoubtMustNotTakeEffectAfterItFailed() {
            assertFinds(new Story().start(0, IN_DOUBT).stop(100, NOT_FOUND).delivered(1200, 1201, 1202), NEVER_STARTED);
        }

        @Test
        void aCallInDoubtBeforeTheDeadlineDoesNotWeakenALaterStop() {
            assertFinds(started().stop(100, IN_DOUBT).stop(500, STOPPED).delivered(1001, 1002, 1003), AFTER_STOP);
            assertFinds(started().restart(100, IN_DOUBT).stop(1050, STOPPED).delivered(1001, 1002, 1100), AFTER_STOP);
        }

        @Test
        void aCallMustNotFindATimerWhereThereIsNone() {
            assertFinds(new Story().start(0, REFUSED).stop(100, STOPPED), WRONG_ANSWER);
            assertFinds(started().stop(100, STOPPED).stop(200, STOPPED), WRONG_ANSWER);
            assertClean(new Story().start(0, IN_DOUBT).stop(100, STOPPED));
        }

        @Test
        void anUnexpectedErrorIsAWrongAnswer() {
            assertFinds(new Story().start(0, ERROR), WRONG_ANSWER);
        }
    }

    @Nested
    class Stops {

        @Test
        void noHandlerMayBeginOrRunAfterStopped() {
            assertFinds(started().stop(500, STOPPED).delivered(1001, 1002, 1003), AFTER_STOP);
            assertFinds(started().delivered(1001, 1002, 1150).stop(1050, STOPPED), AFTER_STOP);
        }

        @Test
        void aRestartEndsTheOldDeadlineAsAStopDoes() {
            assertFinds(
                    started()
                            .restart(500, RESTARTED)
                            .delivered(1001, 1002, 1003)
                            .delivered(1501, 1502, 1503),
                    AFTER_STOP);
        }

        @Test
        void aTimerMayBeStoppedBetweenItsAttempts() {
            assertClean(started().delivered(1001, 1002, 1003).exit(THREW).stop(1050, STOPPED));
        }

        @Test
        void afterFiringOneHandlerMayGoOnButIsNotRetried() {
            assertClean(started().stop(1005, FIRING).delivered(1001, 1010, 1020));
            assertFinds(
                    started()
                            .stop(1005, FIRING)
                            .delivered(1001, 1002, 1020)
                            .exit(THREW)
                            .delivered(1001, 1120, 1121),
                    AFTER_STOP,
                    REPEAT_AFTER_EXCEPTION);
        }

        @Test
        void anEventIsNeverCurrentAfterAStop() {
            assertFinds(started().delivered(1001, 1002, 1150).currentAt(1140).stop(1050, FIRING), AFTER_STOP);
            assertClean(started().delivered(1001, 1002, 1150).currentAt(1040).stop(1050, FIRING));
        }

        @Test
        void aHandlerOfARestartedTimerIsCountedApart() {
            assertFinds(
                    started().delivered(1001, 1002, 1150).restart(1050, STARTED).stop(1100, STOPPED),
                    OUTLASTED_REPLACED);
        }

        @Test
        void aHandlerOfAnInstanceThatLostItsLeaseIsCountedApart() {
            assertFinds(outlasting().fault(FREEZE, "a", 1010, 3500), OUTLASTED_FROZEN);
            assertFinds(outlasting().fault(PARTITION, "a", 1010, 3500), OUTLASTED_CUT_OFF);
        }

        @Test
        void aFaultThatCannotHaveCostTheLeaseDoesNotExcuseIt() {
            assertFinds(outlasting().fault(FREEZE, "b", 1010, 3500), AFTER_STOP);
            assertFinds(outlasting().fault(FREEZE, "a", 1010, 1500), AFTER_STOP);
            assertFinds(outlasting().fault(FREEZE, "a", 3000, 5500), AFTER_STOP);
            assertFinds(outlasting().fault(SHUTDOWN, "a", 1010, 3500), AFTER_STOP);
        }

        @Test
        void notEvenAFreezeExcusesAnEventThatIsStillCurrent() {
            assertFinds(outlasting().currentAt(3550).fault(FREEZE, "a", 1010, 3500), AFTER_STOP);
        }
    }

    @Nested
    class Repeats {

        @Test
        void aRepeatWithoutAFaultIsUnexplained() {
            assertFinds(repeated(), UNEXPLAINED_REPEAT);
        }

        @Test
        void aFaultThatStruckTheFirstDeliveryExplainsIt() {
            assertFinds(repeated().fault(KILL, "a", 1004, 1010), REPEAT_AFTER_FAULT);
            assertFinds(repeated().fault(FAILOVER, REDIS, 1000, 3000), REPEAT_AFTER_FAULT);
        }

        @Test
        void aFaultElsewhereOrAtAnotherTimeDoesNot() {
            assertFinds(repeated().fault(KILL, "b", 1004, 1010), UNEXPLAINED_REPEAT);
            assertFinds(repeated().fault(KILL, "a", 2500, 2510), UNEXPLAINED_REPEAT);
            assertFinds(repeated().fault(FREEZE, "a", -3000, -500), UNEXPLAINED_REPEAT);
        }

        @Test
        void aFaultThatShouldCostNoLeaseDoesNot() {
            assertFinds(repeated().fault(SHUTDOWN, "a", 1004, 1010), UNEXPLAINED_REPEAT);
            assertFinds(repeated().fault(RESET, "a", 1004, 1010), UNEXPLAINED_REPEAT);
            assertFinds(repeated().fault(SCRIPT_FLUSH, REDIS, 1004, 1010), UNEXPLAINED_REPEAT);
            assertFinds(repeated().fault(MIGRATION, REDIS, 1004, 1010), UNEXPLAINED_REPEAT);
        }

        @Test
        void anExceptionExplainsOnlyTheAttemptAfterIt() {
            assertFinds(
                    started().delivered(1001, 1002, 1003).exit(THREW).delivered(1001, 1103, 1104),
                    REPEAT_AFTER_EXCEPTION);
            assertFinds(
                    started().delivered(1001, 1002, 1200).exit(THREW).delivered(1001, 1103, 1104), UNEXPLAINED_REPEAT);
        }

        @Test
        void aThawedInstanceMayBeginTheFirstAttemptLast() {
            assertFinds(
                    started()
                            .delivered(1001, 3501, 3502)
                            .delivered(1001, 3002, 3003)
                            .on("b")
                            .fault(FREEZE, "a", 1002, 3500),
                    REPEAT_AFTER_FAULT);
        }

        @Test
        void aRepeatMustCarryTheSameEventIdAndPayload() {
            assertFinds(repeated().eventId("other").fault(KILL, "a", 1004, 1010), WRONG_EVENT, REPEAT_AFTER_FAULT);
            assertFinds(repeated().payload("other").fault(KILL, "a", 1004, 1010), WRONG_EVENT, REPEAT_AFTER_FAULT);
        }

        @Test
        void twoTimersMustNotShareAnEventId() {
            assertFinds(
                    started()
                            .delivered(1001, 1002, 1003)
                            .start(2000, STARTED)
                            .delivered(3001, 3002, 3003)
                            .eventId("event-1001"),
                    WRONG_EVENT);
        }
    }

    private static Story repeated() {
        return started().delivered(1001, 1002, 1003).delivered(1001, 3002, 3003).on("b");
    }

    /** A handler that is still running when a stop answers STOPPED, over a lease after it began. */
    private static Story outlasting() {
        return started().stop(3200, STOPPED).delivered(1001, 1002, 3600);
    }

    @Test
    void aHandlerThatOutlastsTheWaitAtShutdownIsRepeatedEvenIfItReturns() {
        assertFinds(repeatedAfterAShutdownAt(1500), Finding.REPEAT_AFTER_SHUTDOWN);
        assertFinds(repeatedAfterAShutdownAt(2000), Finding.UNEXPLAINED_REPEAT);
    }

    @Test
    void aLateDeliveryOfAStartInDoubtIsNotTakenForOneWithoutAStart() {
        Story story = new Story().start(0, IN_DOUBT).delivered(1001, 5000, 5010).attempt(2);

        assertFinds(story, Finding.LATE, Finding.UNEXPLAINED_ATTEMPT);
    }

    private static Story repeatedAfterAShutdownAt(long time) {
        return Story.started()
                .delivered(1001, 1005, 2510)
                .fault(Fault.Kind.SHUTDOWN, "a", time, 2600)
                .delivered(1001, 2700, 2710)
                .on("b");
    }
}
