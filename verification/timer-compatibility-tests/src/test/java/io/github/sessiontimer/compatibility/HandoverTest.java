package io.github.sessiontimer.compatibility;

import org.junit.jupiter.api.Nested;

class HandoverTest {

    @Nested
    class FromTheReleaseToThisBuild extends Handover {

        FromTheReleaseToThisBuild() {
            super(Build.RELEASE, Build.THIS_BUILD);
        }
    }

    @Nested
    class FromThisBuildToTheRelease extends Handover {

        FromThisBuildToTheRelease() {
            super(Build.THIS_BUILD, Build.RELEASE);
        }
    }
}
