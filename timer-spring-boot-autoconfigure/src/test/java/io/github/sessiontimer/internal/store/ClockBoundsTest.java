package io.github.sessiontimer.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClockBoundsTest {

    private final ClockBounds quick = ClockBounds.of(5_000_050, 0, 100);

    @Test
    void aSlowReplyKeepsTheCloserUpperBound() {
        ClockBounds bounds = ClockBounds.of(6_400_000, 1_000_100, 1_500_100).after(quick);
        assertThat(bounds.upperOffset()).isEqualTo(5_000_050 + 300);
        assertThat(bounds.lowerOffset()).isEqualTo(4_899_900);
    }

    @Test
    void aClockThatHasJumpedIsFollowedAtOnce() {
        assertThat(ClockBounds.of(9_000_000, 1_000, 1_100).after(quick).upperOffset())
                .isEqualTo(8_999_000);
        assertThat(ClockBounds.of(2_000_000, 1_000, 1_100).after(quick).upperOffset())
                .isEqualTo(1_999_000);
    }
}
