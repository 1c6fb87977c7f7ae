package io.github.sessiontimer.benchmarks.soak.instance;

import java.util.random.RandomGenerator;

/** What the handler does for a session. It ends the session's id, so that every instance knows it. */
enum Behavior {
    QUICK(0),
    /** Throws in the first attempt. */
    FLAKY(0),
    /** Long enough for stops, starts and faults to find it running. */
    SLOW(150),
    /** Needs its lease renewed. */
    LONG(Instance.LEASE.toMillis() * 5 / 4);

    final long millis;

    Behavior(long millis) {
        this.millis = millis;
    }

    static Behavior draw(RandomGenerator random) {
        int perMille = random.nextInt(1000);
        if (perMille < 1) {
            return LONG;
        }
        if (perMille < 11) {
            return SLOW;
        }
        return perMille < 16 ? FLAKY : QUICK;
    }

    static Behavior of(String sessionId) {
        return valueOf(sessionId.substring(sessionId.lastIndexOf('-') + 1));
    }
}
