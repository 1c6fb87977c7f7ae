package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.SoakHistory;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall;
import org.jspecify.annotations.Nullable;

/**
 * A time during which a countdown stood still.
 *
 * @param from the pause, or the start that found the timer paused
 * @param resume null if there was none
 */
record Pause(TimerCall from, @Nullable TimerCall resume) {

    /** Whether the timer was certainly paused at this time. */
    boolean covers(long time) {
        return from.answeredAt() < time && (resume == null || time < resume.madeAt());
    }

    long overBy() {
        return resume == null ? SoakHistory.NEVER : resume.answeredAt();
    }
}
