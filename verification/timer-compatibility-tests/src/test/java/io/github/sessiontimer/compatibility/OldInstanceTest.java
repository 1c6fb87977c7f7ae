package io.github.sessiontimer.compatibility;

import static io.github.sessiontimer.compatibility.CrashedHost.IN_TWO_HOURS;
import static io.github.sessiontimer.compatibility.CrashedHost.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.testing.RedisServer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** This build and a release never work on one namespace at once. */
class OldInstanceTest {

    /** Side by side, as both mostly wait. */
    @Test
    void anIdleOneHoldsTheMoveUpAndOneThatComesBackChangesNothing() {
        Build.releaseJars();
        CompletableFuture<?> first =
                CompletableFuture.runAsync(() -> meet(Build.FIRST_RELEASE), task -> new Thread(task).start());
        try {
            meet(Build.RELEASE);
        } finally {
            first.join();
        }
    }

    private static void meet(Build release) {
        try (RedisServer redis = RedisServer.start();
                RemoteHost old = new RemoteHost(release, redis, Map.of())) {
            StoredTimers stored = new StoredTimers(redis);
            old.awaitStart();
            old.beginDelivery();
            old.start("default", "waiting", IN_TWO_HOURS);
            Set<String> keys = stored.keys("*").keySet();

            try (RemoteHost refused = new RemoteHost(Build.THIS_BUILD, redis, Map.of())) {
                refused.awaitFailure("an old instance is still at work");
            }
            assertThat(stored.keys("*")).containsOnlyKeys(keys);
            old.start("default", "meanwhile", NOW);
            assertThat(old.awaitHandled("default", "meanwhile")).hasSize(1);

            // A frozen one is not seen once Redis has given up on its connections.
            old.freeze();
            redis.call("CLIENT", "KILL", "TYPE", "pubsub");
            try (RemoteHost upgraded = new RemoteHost(Build.THIS_BUILD, redis, Map.of())) {
                assertThat(upgraded.status("default", "waiting")).isNotNull();
            }
            Map<String, String> moved = stored.dumps();
            old.thaw();
            assertThatThrownBy(() -> old.stop("default", "waiting")).hasMessageContaining("stored in format");
            try (RemoteHost restarted = new RemoteHost(release, redis, Map.of())) {
                restarted.awaitFailure("stored in format");
            }
            assertThat(stored.dumps()).isEqualTo(moved);
        }
    }
}
