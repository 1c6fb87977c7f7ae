package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Finding.HALF_CHANGE;
import static io.github.sessiontimer.benchmarks.soak.check.Story.PLAIN;
import static io.github.sessiontimer.benchmarks.soak.check.Story.STAGED;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.started;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.IN_DOUBT;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.NOT_FOUND;
import static io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChangeRulesTest {

    @Test
    void aChangeInDoubtMayReachBothTimersOrNeither() {
        assertClean(changedInDoubt().timer(STAGED).stop(1200, STOPPED));
        assertClean(changedInDoubt()
                .timer(PLAIN)
                .delivered(1001, 1002, 1003)
                .timer(STAGED)
                .stop(1200, NOT_FOUND));
    }

    @Test
    void itMustNotReachOnlyOne() {
        assertFinds(changedInDoubt().timer(STAGED).stop(1200, NOT_FOUND), HALF_CHANGE);
        assertFinds(
                changedInDoubt()
                        .timer(PLAIN)
                        .delivered(1001, 1002, 1003)
                        .timer(STAGED)
                        .stop(1200, STOPPED),
                HALF_CHANGE);
    }

    @Test
    void itCountsAsOneCall() {
        CheckResult result = changedInDoubt().result();

        assertThat(result.count(Tally.CALLS)).isEqualTo(2);
        assertThat(result.count(Tally.CHANGES)).isEqualTo(1);
    }

    /** One change stops the running timer and starts the other. */
    private static Story changedInDoubt() {
        return started().stop(500, IN_DOUBT).timer(STAGED).start(500, IN_DOUBT);
    }
}
