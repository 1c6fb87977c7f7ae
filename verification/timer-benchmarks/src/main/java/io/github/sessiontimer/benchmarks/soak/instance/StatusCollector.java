package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Gathers the next {@link InstanceStatus} from any thread. */
final class StatusCollector {

    private final AtomicLong timers = new AtomicLong();
    private final AtomicInteger underWay = new AtomicInteger();
    private final AtomicBoolean ended = new AtomicBoolean();
    private final AtomicBoolean troubled = new AtomicBoolean();

    void begin() {
        underWay.incrementAndGet();
    }

    void end() {
        ended.set(true);
        underWay.decrementAndGet();
    }

    void timerStarted() {
        timers.incrementAndGet();
    }

    void failed() {
        troubled.set(true);
    }

    void waited(long micros) {
        if (micros > Recovery.NOTICEABLE) {
            troubled.set(true);
        }
    }

    InstanceStatus report() {
        boolean busy = underWay.get() > 0;
        return new InstanceStatus(timers.get(), ended.getAndSet(false) || busy, troubled.getAndSet(false));
    }
}
