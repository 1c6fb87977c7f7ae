package io.github.sessiontimer.internal.outbox;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Where the outbox's own work runs. Each executor runs one task at a time. */
public interface OutboxExecutors {

    OutboxExecutors THREADS = new OutboxExecutors() {
        @Override
        public ScheduledExecutorService background(String role) {
            return OutboxThreads.named(role);
        }

        @Override
        public ExecutorService onDemand() {
            return new ThreadPoolExecutor(
                    0, 1, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), OutboxThreads.factory("admin"));
        }
    };

    ScheduledExecutorService background(String role);

    /** For the rare work that a caller waits for. */
    ExecutorService onDemand();
}
