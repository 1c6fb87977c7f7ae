package io.github.sessiontimer.test;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.internal.engine.Engine;
import io.github.sessiontimer.internal.lifecycle.EngineClock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A clock that stands still until it is advanced, and takes the place of the engine's poller thread. */
final class VirtualTime implements TestTimers, EngineClock {

    private static final Duration TICK = ChronoUnit.MICROS.getDuration();

    private final SeenDeliveries seen;
    private volatile Instant start = realTime();
    private volatile Instant now = start;
    private volatile @Nullable Engine engine;

    VirtualTime(SeenDeliveries seen) {
        this.seen = seen;
    }

    @Override
    public synchronized void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("Time cannot go back, but the duration is " + duration + ".");
        }
        Instant end = now.plus(duration);
        Optional<Duration> next = runWhatIsDue();
        while (now.isBefore(end)) {
            Duration left = Duration.between(now, end);
            Duration step =
                    next.map(wait -> wait.compareTo(TICK) < 0 ? TICK : wait).orElse(left);
            now = step.compareTo(left) < 0 ? now.plus(step) : end;
            next = runWhatIsDue();
        }
    }

    private Optional<Duration> runWhatIsDue() {
        Engine current = engine;
        if (current == null) {
            throw new IllegalStateException("Time cannot advance before the application is ready.");
        }
        return current.runUntilIdle();
    }

    /**
     * Sets the clock to this time, or to the real time for null. Call it only while no engine runs, as an engine expects
     * time never to go back.
     */
    synchronized void rewind(@Nullable Instant to) {
        start = to == null ? realTime() : to;
        now = start;
    }

    private static Instant realTime() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public List<SessionTimeoutEvent> fired() {
        return seen.events();
    }

    @Override
    public List<Throwable> failures() {
        return seen.failures();
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public long nanoTime() {
        return Duration.between(start, now).toNanos();
    }

    @Override
    public void drive(Engine engine) {
        this.engine = engine;
    }
}
