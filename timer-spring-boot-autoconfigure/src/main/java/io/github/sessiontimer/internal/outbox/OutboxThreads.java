package io.github.sessiontimer.internal.outbox;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes the outbox's background threads. None keeps the JVM alive. */
public final class OutboxThreads {

    private OutboxThreads() {}

    /** Returns one thread, which drops the tasks that it is given after its shutdown. */
    public static ScheduledExecutorService named(String role) {
        return new ScheduledThreadPoolExecutor(1, factory(role), (task, executor) -> {});
    }

    /** Its threads inherit no thread-local values, as a tenant among them would choose their database. */
    static ThreadFactory factory(String role) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            Thread thread =
                    new Thread(null, task, "session-timer-outbox-" + role + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
