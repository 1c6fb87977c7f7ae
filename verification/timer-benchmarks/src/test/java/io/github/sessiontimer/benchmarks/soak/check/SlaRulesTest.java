package io.github.sessiontimer.benchmarks.soak.check;

import static io.github.sessiontimer.benchmarks.soak.check.Story.assertClean;
import static io.github.sessiontimer.benchmarks.soak.check.Story.assertFinds;
import static io.github.sessiontimer.benchmarks.soak.check.Story.startedSla;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlaRulesTest {
    @Test
    void occurrencesComeAtFixedDistancesFromTheStart() {
        assertClean(reminded()
                .occurrence(4, 11_201, 11_205)
                .occurrence(5, 11_501, 11_505)
                .occurrence(6, 11_801, 11_805));
        assertFinds(reminded().occurrence(4, 11_150, 11_205).stop(11_300, Answer.STOPPED), Finding.EARLY);
        assertFinds(reminded().occurrence(4, 11_204, 11_205).stop(11_300, Answer.STOPPED), Finding.LATE);
    }

    @Test
    void eachStageAndTheVeryLastOccurrenceAreOwed() {
        assertFinds(reminded().occurrence(4, 11_201, 11_205).occurrence(5, 11_501, 11_505), Finding.LOST);
        assertFinds(plain().occurrence(6, 11_801, 11_805), Finding.LOST, Finding.OCCURRENCES_LEFT_OUT);
        assertFinds(reminded().stop(11_100, Answer.NOT_FOUND), Finding.LOST);
    }

    @Test
    void leavingOccurrencesOutExcusesNoLateness() {
        assertFinds(reminded().occurrence(6, 11_801, 13_500), Finding.OCCURRENCES_LEFT_OUT, Finding.LATE);
        assertFinds(
                reminded().occurrence(6, 11_801, 13_500).fault(Fault.Kind.RESTART, Fault.REDIS, 11_100, 13_000),
                Finding.OCCURRENCES_LEFT_OUT);
        assertFinds(reminded().stop(13_500, Answer.STOPPED), Finding.LATE);
    }

    @Test
    void aHeadStartBringsOnlyTheLatestOccurrenceThatItHasPassed() {
        for (OwnStages own : List.of(OwnStages.USED, OwnStages.BACKDATED)) {
            assertFinds(
                    startedSla(Sla.IN_ALL_TIME, own)
                            .occurrence(3, 10_000, 10_005)
                            .stop(10_100, Answer.STOPPED),
                    Finding.OCCURRENCES_LEFT_OUT);
            assertFinds(
                    startedSla(Sla.IN_ALL_TIME, own).occurrence(1, 9400, 10_005).stop(10_100, Answer.STOPPED),
                    Finding.WRONG_EVENT);
        }
    }

    @Test
    void closedHoursAndPausesDoNotCount() {
        assertClean(heldOverClosingTime().occurrence(1, 12_201, 12_205).stop(12_300, Answer.STOPPED));
        assertFinds(heldOverClosingTime().occurrence(1, 11_901, 12_205).stop(12_300, Answer.STOPPED), Finding.EARLY);
        assertFinds(heldOverClosingTime().occurrence(1, 12_210, 12_215).stop(12_300, Answer.STOPPED), Finding.LATE);
    }

    @Test
    void theTimeUsedIsThatOfTheClaim() {
        assertClean(plain().occurrence(1, 10_401, 10_450).used(440).stop(10_500, Answer.STOPPED));
        assertFinds(plain().occurrence(1, 10_401, 10_450).used(460).stop(10_500, Answer.STOPPED), Finding.WRONG_EVENT);
        assertFinds(plain().occurrence(1, 10_401, 10_450).used(390).stop(10_500, Answer.STOPPED), Finding.WRONG_EVENT);
    }

    private static Story plain() {
        return startedSla(Sla.IN_ALL_TIME, OwnStages.NONE);
    }

    private static Story reminded() {
        return plain().occurrence(1, 10_401, 10_405)
                .occurrence(2, 10_701, 10_705)
                .occurrence(3, 11_001, 11_005);
    }

    /** It has used 200 when it is resumed, and the calendar opens again at 12,000. */
    private static Story heldOverClosingTime() {
        return startedSla(Sla.IN_OPEN_TIME, OwnStages.NONE)
                .pause(10_200, Answer.PAUSED)
                .resume(11_700, Answer.RESUMED);
    }
}
