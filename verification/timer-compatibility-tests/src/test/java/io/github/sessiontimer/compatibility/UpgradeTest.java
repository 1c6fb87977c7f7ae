package io.github.sessiontimer.compatibility;

import io.github.sessiontimer.testing.LongRun;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import org.junit.jupiter.api.Nested;

class UpgradeTest {

    private static final String NOTIFYING = "notify-keyspace-events Ex";

    @Nested
    class FromTheFirstRelease extends Upgrade {
        FromTheFirstRelease() {
            super(Build.FIRST_RELEASE, () -> RedisServer.start(NOTIFYING), 1, 1);
        }
    }

    @Nested
    class FromTheLatestRelease extends Upgrade {
        FromTheLatestRelease() {
            super(Build.RELEASE, () -> RedisServer.start(NOTIFYING), 1, 1);
        }
    }

    @Nested
    @LongRun
    class FromTheFirstReleaseOnCluster extends Upgrade {
        FromTheFirstReleaseOnCluster() {
            super(Build.FIRST_RELEASE, () -> RedisCluster.start(0, NOTIFYING), 3, 3);
        }
    }

    @Nested
    class FromTheLatestReleaseOnClusterToFewerShards extends Upgrade {
        FromTheLatestReleaseOnClusterToFewerShards() {
            super(Build.RELEASE, () -> RedisCluster.start(0, NOTIFYING), 16, 4);
        }
    }
}
