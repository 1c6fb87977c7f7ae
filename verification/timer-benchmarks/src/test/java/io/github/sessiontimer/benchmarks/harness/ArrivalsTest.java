package io.github.sessiontimer.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.sessiontimer.benchmarks.subject.DeliveryLog.HandlerCall;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ArrivalsTest {

    private static final long DUE = 5_000_000;
    private static final Schedule BURST = new Schedule(10, 4, DUE, 0);

    @Test
    void aStallCountsAgainstEveryDeadlineThatPassedInIt() {
        Schedule paced = new Schedule(0, 200, DUE, 1000);
        List<HandlerCall> allAtTheEnd = LongStream.range(0, 200)
                .mapToObj(session -> new HandlerCall(session, DUE + 200_000))
                .toList();

        Arrivals arrivals = new Arrivals(paced, 200, allAtTheEnd, DUE + 900_000);

        assertThat(arrivals.latenessMillis(0)).isEqualTo(1);
        assertThat(arrivals.latenessMillis(50)).isEqualTo(100);
        assertThat(arrivals.latenessMillis(99)).isEqualTo(198);
        assertThat(arrivals.latenessMillis(100)).isEqualTo(200);
    }

    @Test
    void aTimerThatIsStillOutIsLateByAllItsWait() {
        Arrivals arrivals = new Arrivals(BURST, 4, List.of(new HandlerCall(10, DUE + 1000)), DUE + 2_000_000);

        assertThat(arrivals.undelivered()).isEqualTo(3);
        assertThat(arrivals.latenessMillis(99)).isEqualTo(2000);
        assertThat(arrivals.drainedPerSecond()).isEqualTo(0.5);
    }

    @Test
    void timersThatAreNotScoredMustStillCome() {
        Arrivals arrivals = new Arrivals(BURST, 1, List.of(new HandlerCall(10, DUE + 1000)), DUE + 2_000_000);

        assertThat(arrivals.latenessMillis(100)).isEqualTo(1);
        assertThat(arrivals.undelivered()).isEqualTo(3);
    }

    @Test
    void aDrainLastsFromTheDeadlineToTheLastDelivery() {
        List<HandlerCall> deliveries = LongStream.range(0, 4)
                .mapToObj(i -> new HandlerCall(10 + i, DUE + 470_000 + i * 10_000))
                .toList();

        assertThat(new Arrivals(BURST, 4, deliveries, DUE + 9_000_000).drainedPerSecond())
                .isEqualTo(8);
    }

    @Test
    void aRepeatFailsTheRun() {
        assertThatIllegalStateException()
                .isThrownBy(
                        () -> new Arrivals(BURST, 4, List.of(new HandlerCall(11, DUE), new HandlerCall(11, DUE)), DUE))
                .withMessage("Session 11 timed out twice");
    }

    @Test
    void aTimerOutsideTheScheduleFailsTheRun() {
        assertThatIllegalStateException()
                .isThrownBy(() -> new Arrivals(BURST, 4, List.of(new HandlerCall(14, DUE)), DUE))
                .withMessage("Session 14 timed out without being due");
    }
}
