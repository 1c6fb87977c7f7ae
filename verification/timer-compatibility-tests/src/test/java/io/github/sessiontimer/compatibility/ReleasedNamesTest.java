package io.github.sessiontimer.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class ReleasedNamesTest {

    @Nested
    class InThisBuild extends ReleasedNames {

        InThisBuild() {
            super(Build.THIS_BUILD);
        }
    }

    /** Shows that the lists promise nothing that was never released. */
    @Nested
    class InTheRelease extends ReleasedNames {

        InTheRelease() {
            super(Build.RELEASE);
        }

        /** Fails when a new release is listed and the lists still describe the one before it. */
        @Test
        void everyPropertyIsListed() throws IOException {
            List<String> listed =
                    rows("properties.txt").stream().map(row -> row.get(0)).toList();

            assertThat(defaults().keySet())
                    .allSatisfy(key ->
                            assertThat(listed).as(key).anyMatch(row -> row.equals(key) || row.startsWith(key + ".")));
        }
    }
}
