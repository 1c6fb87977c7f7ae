package io.github.sessiontimer.benchmarks.soak.instance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaveSizeTest {

    private final WaveSize size = new WaveSize();

    private List<Double> next(int waves, boolean strained) {
        return Stream.generate(() -> size.nextShare(strained)).limit(waves).toList();
    }

    @Test
    void anOutageLeavesItsWavesOutAndShrinksTheNextOnesOnlyOnce() {
        assertThat(next(10, false)).startsWith(0.1).isSorted().endsWith(1.0);
        assertThat(next(10, true)).containsOnly(0.0);
        assertThat(next(3, false)).startsWith(0.7).endsWith(1.0);
    }
}
