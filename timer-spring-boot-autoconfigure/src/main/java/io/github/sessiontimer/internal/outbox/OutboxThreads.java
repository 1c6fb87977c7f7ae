package io.github.sessiontimer.internal.outbox;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Makes the outbox's background threads. None keeps the JVM alive. */
public final class OutboxThreads {

    private OutboxThreads() {}

    /** Returns one thread, which drops the tasks that it is given after its shutdown. */
    public static ScheduledExecutorService named(String role) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("session-timer-outbox-" + role + "-");
        threads.setDaemon(true);
        return new ScheduledThreadPoolExecutor(1, threads, (task, executor) -> {});
    }
}
