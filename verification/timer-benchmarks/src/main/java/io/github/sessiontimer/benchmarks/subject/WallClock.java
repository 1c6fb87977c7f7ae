package io.github.sessiontimer.benchmarks.subject;

import java.time.Instant;
import java.util.concurrent.locks.LockSupport;

/** Microseconds since the epoch. All processes of a run are on one host, so this is Redis's clock too. */
public final class WallClock {

    private WallClock() {}

    public static long now() {
        return micros(Instant.now());
    }

    public static long micros(Instant instant) {
        return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(0, micros * 1000);
    }

    public static void sleepUntil(long micros) {
        for (long left = micros - now(); left > 0; left = micros - now()) {
            LockSupport.parkNanos(left * 1000);
        }
    }
}
