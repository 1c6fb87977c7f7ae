package io.github.sessiontimer.internal.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ArgumentsTest {

    @Test
    void aHugeFieldIsRefusedAndNotRepeated() {
        String huge = "x".repeat(100_000);
        List<Runnable> readings = List.of(
                () -> Arguments.requiredField("action", huge),
                () -> Arguments.duration("remaining", huge),
                () -> Arguments.instant("deadline", huge));

        assertThat(readings)
                .allSatisfy(reading -> assertThatThrownBy(reading::run)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageEndingWith("has 100000 characters. The limit is 4096."));
    }
}
