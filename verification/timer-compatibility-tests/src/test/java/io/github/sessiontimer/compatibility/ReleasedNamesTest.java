package io.github.sessiontimer.compatibility;

import org.junit.jupiter.api.Nested;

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
    }
}
