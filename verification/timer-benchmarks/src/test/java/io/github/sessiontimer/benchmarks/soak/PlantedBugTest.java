package io.github.sessiontimer.benchmarks.soak;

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
    void eachPatchStillAppliesAndStandsInForAFileOfTheLibrary(PlantedBug bug, @TempDir Path root) throws IOException {
        Path copy = bug.patch.writeTo(root);

        byte[] original = new ClassPathResource(root.relativize(copy).toString()).getContentAsByteArray();
        assertThat(copy).binaryContent().isNotEqualTo(original);
    }

    @Test
    void everyKindOfViolationHasABug() {
        assertThat(Arrays.stream(PlantedBug.values()).map(bug -> bug.expected))
                .containsAll(Arrays.stream(Finding.values())
                        .filter(Finding::isViolation)
                        .toList());
    }

    @Test
    void aPatchThatNoLongerAppliesSaysSo(@TempDir Path root) {
        assertThatIllegalStateException()
                .isThrownBy(() -> new LibraryPatch("BUG", "model/Stops.java", "no such text", "").writeTo(root))
                .withMessageStartingWith("BUG no longer applies: model/Stops.java");
    }

    @Test
    void aPatchThatNoLongerCompilesSaysWhy(@TempDir Path root) {
        assertThatIllegalStateException()
                .isThrownBy(() -> new LibraryPatch("BUG", "model/Stops.java", "record Stops(Step", "record Stops(Gone")
                        .writeTo(root))
                .withMessageContainingAll("BUG no longer compiles", "Gone");
    }
}
