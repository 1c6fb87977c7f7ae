package io.github.sessiontimer.benchmarks.soak;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

final class Waits {

    private static final Duration LIMIT = Duration.ofSeconds(90);

    private Waits() {}

    static void await(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(LIMIT)
                .until(condition);
    }
}
