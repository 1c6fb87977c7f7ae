package io.github.sessiontimer.benchmarks.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.sessiontimer.benchmarks.soak.check.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.io.ClassPathResource;

class PlantedBugTest {

    @ParameterizedTest
    @EnumSource
    void eachPatchStillChangesTheLibrarysScript(PlantedBug bug, @TempDir Path root) throws IOException {
        Path copy = bug.writeTo(root);

        String original = new ClassPathResource(root.relativize(copy).toString()).getContentAsString(UTF_8);
        assertThat(copy).content(UTF_8).isNotEqualTo(original);
    }

    @Test
    void everyKindOfViolationHasABug() {
        assertThat(Arrays.stream(PlantedBug.values()).map(bug -> bug.expected))
                .containsAll(Arrays.stream(Finding.values())
                        .filter(Finding::isViolation)
                        .toList());
    }

    @Test
    void aPatchThatNoLongerAppliesSaysSo() {
        assertThatIllegalStateException()
                .isThrownBy(() -> PlantedBug.TOKEN.patch("return 0"))
                .withMessageContaining("PlantedBug.TOKEN no longer applies: lib/settlements.lua");
    }
}
