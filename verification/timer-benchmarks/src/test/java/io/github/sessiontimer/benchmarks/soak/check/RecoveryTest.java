package io.github.sessiontimer.benchmarks.soak.check;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTest {

    private final Story troubled = Story.started()
            .stop(1500, Answer.REFUSED)
            .stop(2498, Answer.REFUSED)
            .delivered(1001, 3000, 3001)
            .stop(4000, Answer.NOT_FOUND);

    @Test
    void aFaultLastsUntilTheLastFailedCallAndTheLastLateDelivery() {
        troubled.fault(Kind.FAILOVER, Fault.REDIS, 900, 2000).fault(Kind.SCRIPT_FLUSH, Fault.REDIS, 3500, 3501);

        assertThat(Recovery.of(troubled.history()))
                .containsExactly(
                        new Recovery(List.of(Kind.FAILOVER), ofMillis(1600), ofMillis(2100)),
                        new Recovery(List.of(Kind.SCRIPT_FLUSH), ZERO, ZERO));
    }

    @Test
    void troubleThatBeginsAfterAQuietSpellIsNotTheFaults() {
        troubled.stop(60_000, Answer.REFUSED).fault(Kind.FAILOVER, Fault.REDIS, 900, 2000);

        assertThat(Recovery.of(troubled.history()))
                .containsExactly(new Recovery(List.of(Kind.FAILOVER), ofMillis(1600), ofMillis(2100)));
    }

    @Test
    void aFaultThatIsHeldCountsFromItsEnd() {
        troubled.fault(Kind.RESTART, Fault.REDIS, 900, 2000);

        assertThat(Recovery.of(troubled.history()))
                .containsExactly(new Recovery(List.of(Kind.RESTART), ofMillis(500), ofMillis(1000)));
    }

    @Test
    void twoFaultsAtOnceCountFromTheLaterOfThem() {
        troubled.fault(Kind.RESTART, Fault.REDIS, 900, 2000).togetherWith(Kind.KILL, "b", 1000, 1010);

        assertThat(Recovery.of(troubled.history()))
                .containsExactly(new Recovery(List.of(Kind.RESTART, Kind.KILL), ofMillis(500), ofMillis(1000)));
    }
}
