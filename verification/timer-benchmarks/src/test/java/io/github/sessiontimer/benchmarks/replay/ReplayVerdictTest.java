package io.github.sessiontimer.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.replay.ImpliedTimeouts.Timeout;
import io.github.sessiontimer.benchmarks.replay.ReplayVerdict.Arrival;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplayVerdictTest {

    private static final Timeout IMPLIED = new Timeout("a", Duration.ofSeconds(150));
    private static final Timeout OTHER = new Timeout("a", Duration.ofSeconds(210));

    @Test
    void eachImpliedTimeoutOnceAndOnTimeIsExact() {
        ReplayVerdict verdict = verdict(new Arrival(IMPLIED, 1, 2.5));

        assertThat(verdict.isExact()).isTrue();
        assertThat(verdict.lateness().at(50)).isEqualTo(2.5);
    }

    @Test
    void aTimeoutThatDidNotComeIsMissing() {
        assertThat(verdict().missing()).containsExactly(IMPLIED);
        assertThat(verdict().isExact()).isFalse();
    }

    @Test
    void aTimeoutTimedFromAnotherMessageIsExtra() {
        ReplayVerdict verdict = verdict(new Arrival(IMPLIED, 1, 1), new Arrival(OTHER, 1, 1));

        assertThat(verdict.extra()).containsExactly(OTHER);
        assertThat(verdict.isExact()).isFalse();
    }

    @Test
    void aTimeoutOnBothInstancesIsRepeated() {
        ReplayVerdict verdict = verdict(new Arrival(IMPLIED, 1, 1), new Arrival(IMPLIED, 2, 1));

        assertThat(verdict.repeated()).containsExactly(IMPLIED);
        assertThat(verdict.isExact()).isFalse();
    }

    @Test
    void aMicrosecondBeforeItsTimeIsEarly() {
        ReplayVerdict verdict = verdict(new Arrival(IMPLIED, 1, -0.001));

        assertThat(verdict.early()).containsExactly(IMPLIED);
        assertThat(verdict.isExact()).isFalse();
    }

    private static ReplayVerdict verdict(Arrival... arrivals) {
        return ReplayVerdict.of(List.of(IMPLIED), List.of(arrivals));
    }
}
