package io.github.sessiontimer.migration;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

public final class Waits {

    private Waits() {}

    /** Waits for an assertion to hold, long enough for a loaded machine. */
    public static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(assertion);
    }
}
