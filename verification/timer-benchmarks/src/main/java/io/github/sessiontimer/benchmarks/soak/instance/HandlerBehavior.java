package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import java.util.random.RandomGenerator;

/** What the handler does for a session. Its name ends the session's id, so that every instance knows it. */
enum HandlerBehavior {
    QUICK(0),
    /** Throws in the first attempt. */
    FLAKY(0),
    /** Stops its own timer. It then throws in the first attempt, and whenever its event is no longer current. */
    STOPPING(0),
    /** Makes a dead letter of the start with the number 1. */
    DOOMED(0),
    /** Long enough for stops, starts and faults to find it running. */
    SLOW(150),
    /** As slow, and of a group that is suspended now and then. Its backlog must not make the other groups late. */
    NOISY(150),
    /** Outlasts the short lease, which must be renewed, and the short wait at shutdown, which interrupts it. */
    LONG(Timing.SHORT.lease().toMillis() * 5 / 4);

    final long millis;

    HandlerBehavior(long millis) {
        this.millis = millis;
    }

    /** Draws one of those that go with any calls. */
    static HandlerBehavior draw(RandomGenerator random) {
        int perMille = random.nextInt(1000);
        if (perMille < 6) {
            return LONG;
        }
        if (perMille < 36) {
            return SLOW;
        }
        return perMille < 50 ? FLAKY : QUICK;
    }

    boolean throwsIn(HandlerRun run) {
        return this == FLAKY && run.attempt() == 1;
    }

    boolean givesUpIn(HandlerRun run) {
        return this == DOOMED && run.sequence() == 1;
    }

    static HandlerBehavior of(String sessionId) {
        return valueOf(sessionId.substring(sessionId.lastIndexOf('-') + 1));
    }
}
