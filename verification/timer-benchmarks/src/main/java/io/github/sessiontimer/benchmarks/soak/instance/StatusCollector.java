package io.github.sessiontimer.benchmarks.soak.instance;

import io.github.sessiontimer.benchmarks.soak.check.Recovery;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Gathers the next {@link InstanceStatus} from any thread. */
final class StatusCollector {

    /** In microseconds. It is below {@link Recovery#NOTICEABLE}, so the load eases before it counts as trouble. */
    private static final long STRAINED = 300_000;

    private final AtomicBoolean strained = new AtomicBoolean();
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
        strained.set(true);
        troubled.set(true);
    }

    void waited(long micros) {
        if (micros > STRAINED) {
            strained.set(true);
        }
        if (micros > Recovery.NOTICEABLE) {
            troubled.set(true);
        }
    }

    /** Whether a call or a delivery has failed or been slow since this was last asked. */
    boolean wasStrained() {
        return strained.getAndSet(false);
    }

    InstanceStatus report() {
        boolean busy = underWay.get() > 0;
        return new InstanceStatus(timers.get(), ended.getAndSet(false) || busy, troubled.getAndSet(false));
    }
}
