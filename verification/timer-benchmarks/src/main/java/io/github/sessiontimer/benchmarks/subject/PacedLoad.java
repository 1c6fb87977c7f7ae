package io.github.sessiontimer.benchmarks.subject;

import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Load that does not wait for replies. The deadlines are fixed beforehand and each start is handed to a pool at its own
 * time, so a system that stalls is not given less to do, and the stall counts as lateness.
 */
final class PacedLoad {

    private static final int CALLERS = 16;

    private final Timers timers;
    private final ExecutorService clock = Executors.newSingleThreadExecutor();
    private final ExecutorService callers = Executors.newFixedThreadPool(CALLERS);
    private volatile @Nullable RuntimeException failure;

    PacedLoad(Timers timers) {
        this.timers = timers;
    }

    void begin(Request.Pace pace) {
        clock.execute(() -> {
            for (long i = 0; i < pace.count(); i++) {
                String id = SessionIds.id(pace.first() + i);
                long deadline = pace.deadline() + i * pace.spacing();
                WallClock.sleepUntil(deadline - pace.lead());
                callers.execute(() -> start(id, WallClock.instant(deadline), pace.startsMayFail()));
            }
        });
    }

    void resumeDeliveryAt(long micros) {
        clock.execute(() -> {
            WallClock.sleepUntil(micros);
            try {
                timers.controls().orElseThrow().resumeDelivery();
            } catch (RuntimeException e) {
                failure = e;
            }
        });
    }

    void rethrowFailure() {
        RuntimeException failed = failure;
        if (failed != null) {
            throw failed;
        }
    }

    private void start(String id, Instant deadline, boolean mayFail) {
        try {
            SessionIds.require(timers.startAt(id, deadline), "start", id);
        } catch (RuntimeException e) {
            if (mayFail) {
                System.err.println("The start of session " + id + " failed: " + e);
            } else {
                failure = e;
            }
        }
    }
}
