package io.github.sessiontimer.faults;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Waits that are long enough for a loaded machine, and safe beside other tests. */
final class Waiting {

    private Waiting() {}

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(25))
                .atMost(ofSeconds(45));
    }

    /** Repeats a call until Redis takes it. */
    static <T> T retrying(Callable<T> call) {
        return await().ignoreException(TimerStoreUnavailableException.class).until(call, result -> true);
    }

    /** Waits for a call that Redis must not take or answer. */
    static TimerStoreUnavailableException failureOf(Runnable call) {
        TimerStoreUnavailableException failure = catchThrowableOfType(TimerStoreUnavailableException.class, call::run);
        assertThat(failure).isNotNull();
        return failure;
    }

    /** For where the passing of time is itself the fault or the load. */
    static void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
