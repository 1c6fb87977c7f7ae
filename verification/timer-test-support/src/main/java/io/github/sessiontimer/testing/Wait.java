package io.github.sessiontimer.testing;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/**
 * Waits for a state of servers or processes, by default long enough for a loaded machine. A server that does not answer
 * is asked again.
 */
public final class Wait {

    static final Duration LIMIT = Duration.ofMinutes(3);

    private Wait() {}

    public static void until(String what, Callable<Boolean> condition) {
        until(what, LIMIT, condition);
    }

    public static void until(String what, Duration limit, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                // Most of these waits are over in a few milliseconds.
                .pollInterval((polls, previous) -> Duration.ofMillis(Math.min(2L * polls, 20)))
                .atMost(limit)
                .ignoreExceptionsInstanceOf(RedisException.class)
                .until(condition);
    }
}
