package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.AFTER_STOP;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LATE_STOP_AFTER_FIRING;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.LOST;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.NEVER_STARTED;
import static io.github.sessiontimer.benchmarks.soak.check.Finding.WRONG_ORDER;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.ALREADY_RUNNING;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.IN_DOUBT;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.NOT_FOUND;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.PAUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.REFUSED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.RESUMED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STALE;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STARTED;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SequenceRulesTest {

    @Test
    void aLateStopHandsTheTimerToTheLaterStart() {
        assertClean(overtaken().stop(500, 5, STALE).delivered(1201, 1202, 1203).numbered(6));
        assertFinds(overtaken().stop(500, 5, STALE), LOST);
        assertFinds(overtaken().stop(500, 5, STALE).delivered(1001, 1002, 1003).numbered(4), AFTER_STOP, LOST);
    }

    @Test
    void theLaterStartRunsEvenIfTheEarlierOneHasFired() {
        assertFinds(fired().stop(9000, 5, STALE).delivered(1201, 9003, 9004).numbered(6), LATE_STOP_AFTER_FIRING);
        assertFinds(fired().stop(9000, 5, STALE), LOST);
    }

    @Test
    void withoutAStopBetweenThemTwoStartsFireOnce() {
        assertClean(fired());
        assertClean(fired().stop(2000, 3, STALE));
        assertFinds(fired().delivered(1201, 1202, 1203).numbered(6), NEVER_STARTED);
    }

    @Test
    void aStopAboveBothStartsEndsBoth() {
        assertClean(overtaken().stop(500, 7, STOPPED).stop(600, 5, STALE));
    }

    @Test
    void aLateOrRepeatedMessageMustBeStale() {
        assertClean(new Story().stop(0, 5, NOT_FOUND).start(100, 4, STALE));
        assertFinds(new Story().stop(0, 5, NOT_FOUND).start(100, 4, STARTED).stop(200, 7, STOPPED), WRONG_ORDER);
        assertFinds(fired().start(2000, 6, STARTED).stop(2100, 7, STOPPED), WRONG_ORDER);
        assertFinds(overtaken().stop(500, 5, STOPPED), WRONG_ORDER);
    }

    @Test
    void aNewMessageMustNotBeStale() {
        assertFinds(new Story().start(0, 4, STALE), WRONG_ORDER);
        assertFinds(new Story().start(0, 4, REFUSED).start(100, 4, STALE), WRONG_ORDER);
    }

    @Test
    void theAnswerToARepeatShowsWhetherACallInDoubtTookEffect() {
        assertClean(new Story()
                .start(0, 4, IN_DOUBT)
                .start(100, 4, STALE)
                .delivered(1001, 1002, 1003)
                .numbered(4));
        assertThat(new Story()
                        .start(0, 4, IN_DOUBT)
                        .start(100, 4, STALE)
                        .result()
                        .passed())
                .isFalse();
    }

    @Test
    void aLateStopLeavesAPausedTimerPaused() {
        assertClean(overtaken()
                .pause(400, PAUSED)
                .stop(500, 5, STALE)
                .resume(5000, RESUMED)
                .delivered(5801, 5802, 5803)
                .numbered(6));
    }

    /** Start 6 has arrived before stop 5. */
    private static Story overtaken() {
        return new Story().start(0, 4, STARTED).start(200, 6, ALREADY_RUNNING);
    }

    private static Story fired() {
        return overtaken().delivered(1001, 1002, 1003).numbered(4);
    }
}
