package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.AFTER_STOP;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.EARLY;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LATE;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_EVENT;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedWithStages;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.Kind.RESTART;
import static io.github.sessiontimer.benchmarks.soak.history.Fault.REDIS;
import static io.github.sessiontimer.benchmarks.soak.history.HandlerRun.Exit.THREW;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ALREADY_RUNNING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.FIRING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.NOT_FOUND;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESTARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;

import org.junit.jupiter.api.Test;

class StageRulesTest {

    @Test
    void bothStagesMustBeHandled() {
        assertClean(warned().secondStage(1305, 1306, 1307));
        assertFinds(warned(), LOST);
        assertFinds(warned().stop(1200, NOT_FOUND), LOST);
    }

    @Test
    void theSecondStageCountsFromWhenTheFirstWasHandled() {
        assertFinds(warned().secondStage(1301, 1302, 1303), EARLY, LOST);
        assertFinds(warned().secondStage(4000, 4001, 4002), LATE);
        assertClean(warned().secondStage(4000, 4001, 4002).fault(RESTART, REDIS, 1003, 3500));
    }

    @Test
    void aFirstStageThatFailedHasNoSecond() {
        assertFinds(warned().exit(THREW).secondStage(1305, 1306, 1307), EARLY, LOST);
    }

    @Test
    void noStageFollowsAStop() {
        assertClean(warned().stop(1200, STOPPED));
        assertFinds(warned().stop(1200, STOPPED).secondStage(1305, 1306, 1307), AFTER_STOP);
        assertFinds(warned().stop(1002, FIRING).secondStage(1305, 1306, 1307), AFTER_STOP);
    }

    @Test
    void aStartMustFindATimerThatHasAStageToCome() {
        assertClean(warned().start(1200, ALREADY_RUNNING).secondStage(1305, 1306, 1307));
        assertFinds(warned().start(1200, STARTED).stop(1250, STOPPED), LOST);
    }

    @Test
    void aRestartDuringTheFirstHandlerBeginsAgainFromTheFirstStage() {
        assertClean(startedWithStages()
                .delivered(1001, 1002, 1150)
                .restart(1100, RESTARTED)
                .delivered(2101, 2102, 2103)
                .secondStage(2405, 2406, 2407));
    }

    @Test
    void eachStageHasAnEventIdOfItsOwnAndThePayloadOfTheStart() {
        assertFinds(warned().secondStage(1305, 1306, 1307).eventId("event-1001"), WRONG_EVENT);
        assertFinds(warned().secondStage(1305, 1306, 1307).payload("other"), WRONG_EVENT);
    }

    private static Story warned() {
        return startedWithStages().delivered(1001, 1002, 1003);
    }
}
