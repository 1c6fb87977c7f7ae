package io.github.sessiontimer.internal.engine.state;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lets the poller's thread sleep until another thread rings. A ring that comes before the sleep is remembered. */
public final class Alarm {

    private final AtomicBoolean rung = new AtomicBoolean();
    private volatile @Nullable Thread sleeper;
    private volatile @Nullable Runnable bell;

    /** Has each ring tell a caller that does not sleep here. */
    public void ringAt(Runnable newBell) {
        bell = newBell;
    }

    public void ring() {
        Runnable own = bell;
        if (own != null) {
            own.run();
        } else if (!rung.get() && !rung.getAndSet(true)) {
            LockSupport.unpark(sleeper);
        }
    }

    /** May return early. */
    public void sleep(long nanos) {
        sleeper = Thread.currentThread();
        if (!rung.get() && nanos > 0) {
            LockSupport.parkNanos(this, nanos);
        }
        rung.set(false);
    }
}
