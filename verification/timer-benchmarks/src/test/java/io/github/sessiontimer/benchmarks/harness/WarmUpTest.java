package io.github.sessiontimer.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarmUpTest {

    private final WarmUp warmUp = new WarmUp();

    @Test
    void endsThreeSlicesAfterTheRateLastRose() {
        assertThat(Stream.of(100, 200, 201, 300, 290, 305, 300).map(rate -> warmUp.isSteadyAfter(rate, 0)))
                .containsExactly(false, false, false, false, false, false, true);
    }

    @Test
    void goesOnWhileTheCompilerIsBusy() {
        assertThat(Stream.of(0.9, 0.0, 0.0, 0.2, 0.0, 0.01, 0.0).map(share -> warmUp.isSteadyAfter(100, share)))
                .containsExactly(false, false, false, false, false, false, true);
    }
}
