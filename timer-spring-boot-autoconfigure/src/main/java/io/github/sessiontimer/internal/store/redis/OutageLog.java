package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Logs an outage once when it begins and once when it ends, however many calls fail in it. */
final class OutageLog {

    private static final Log log = LogFactory.getLog(RedisTimerStore.class);

    private final Set<Integer> failingSlots = new HashSet<>();
    private volatile boolean failing;
    private boolean closed;
    private long since;

    synchronized void failed(int slot, TimerStoreUnavailableException failure) {
        failingSlots.add(slot);
        if (!failing && !closed) {
            failing = true;
            since = System.nanoTime();
            log.warn("Redis is unavailable to timers. Calls fail and deliveries wait until it is back. "
                    + failure.getMessage());
        }
    }

    void succeeded(int slot) {
        if (failing) {
            recover(slot);
        }
    }

    synchronized void close() {
        closed = true;
    }

    private synchronized void recover(int slot) {
        if (failingSlots.remove(slot) && failingSlots.isEmpty()) {
            failing = false;
            log.info("Redis is available to timers again, after "
                    + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since) + " ms.");
        }
    }
}
