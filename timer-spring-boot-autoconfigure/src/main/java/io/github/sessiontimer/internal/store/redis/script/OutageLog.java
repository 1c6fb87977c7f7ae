package io.github.sessiontimer.internal.store.redis.script;

import io.github.sessiontimer.TimerStoreUnavailableException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Logs an outage once when it begins and once when it ends, however many calls fail in it. It is over when each slot
 * has done the most that it failed to do: a server that answers reads may still refuse writes.
 */
public final class OutageLog {

    /** What a call asks of Redis, from the least to the most. */
    enum Demand {
        READ,
        WRITE,
        CONFIRMED_WRITE
    }

    private static final Log log = LogFactory.getLog(OutageLog.class);

    private final Map<Integer, Demand> failingSlots = new HashMap<>();
    private volatile boolean failing;
    private boolean closed;
    private long since;

    synchronized void failed(int slot, Demand demand, TimerStoreUnavailableException failure) {
        failingSlots.merge(slot, demand, BinaryOperator.maxBy(Comparator.<Demand>naturalOrder()));
        if (!failing && !closed) {
            failing = true;
            since = System.nanoTime();
            log.warn("Redis is unavailable to timers. Calls fail and deliveries wait until it is back. "
                    + failure.getMessage());
        }
    }

    void succeeded(int slot, Demand demand) {
        if (failing) {
            recover(slot, demand);
        }
    }

    public synchronized void close() {
        closed = true;
    }

    private synchronized void recover(int slot, Demand demand) {
        Demand failed = failingSlots.get(slot);
        if (failed == null || demand.compareTo(failed) < 0) {
            return;
        }
        failingSlots.remove(slot);
        if (failingSlots.isEmpty()) {
            failing = false;
            log.info("Redis is available to timers again, after "
                    + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since) + " ms.");
        }
    }
}
