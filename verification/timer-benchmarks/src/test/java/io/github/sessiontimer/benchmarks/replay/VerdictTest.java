package io.github.sessiontimer.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.benchmarks.replay.Implied.Timeout;
import io.github.sessiontimer.benchmarks.replay.Verdict.Arrival;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerdictTest {

    private static final Timeout IMPLIED = new Timeout("a", Duration.ofSeconds(150));
    private static final Timeout OTHER = new Timeout("a", Duration.ofSeconds(210));

    @Test
    void eachImpliedTimeoutOnceAndOnTimeIsExact() {
        Verdict verdict = verdict(new Arrival(IMPLIED, 1, 2.5));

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
        Verdict verdict = verdict(new Arrival(IMPLIED, 1, 1), new Arrival(OTHER, 1, 1));

        assertThat(verdict.extra()).containsExactly(OTHER);
        assertThat(verdict.isExact()).isFalse();
    }

    @Test
    void aTimeoutOnBothInstancesIsRepeated() {
        Verdict verdict = verdict(new Arrival(IMPLIED, 1, 1), new Arrival(IMPLIED, 2, 1));

        assertThat(verdict.repeated()).containsExactly(IMPLIED);
        assertThat(verdict.isExact()).isFalse();
    }

    @Test
    void aMicrosecondBeforeItsTimeIsEarly() {
        Verdict verdict = verdict(new Arrival(IMPLIED, 1, -0.001));

        assertThat(verdict.early()).containsExactly(IMPLIED);
        assertThat(verdict.isExact()).isFalse();
    }

    private static Verdict verdict(Arrival... arrivals) {
        return Verdict.of(List.of(IMPLIED), List.of(arrivals));
    }
}
