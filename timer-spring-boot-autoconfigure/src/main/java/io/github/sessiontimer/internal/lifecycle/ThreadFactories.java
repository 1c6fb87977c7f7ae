package io.github.sessiontimer.internal.lifecycle;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Makes the threads that run the application's code.
 *
 * @param classLoader the application's class loader, which each new thread gets in place of that of the thread that
 *     created it
 */
public record ThreadFactories(
        boolean virtualWorkers, @Nullable ClassLoader classLoader) {

    ThreadFactory workers() {
        String prefix = "session-timer-worker-";
        return withClassLoader(
                virtualWorkers ? new VirtualThreadTaskExecutor(prefix).getVirtualThreadFactory() : daemons(prefix));
    }

    public ThreadFactory callbacks() {
        return withClassLoader(daemons("session-timer-callback-"));
    }

    public ThreadFactory resolvers() {
        return withClassLoader(daemons("session-timer-resolver-"));
    }

    ThreadFactory losses() {
        return withClassLoader(daemons("session-timer-losses-"));
    }

    private static ThreadFactory daemons(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            // Unlike Spring's thread factories, this one does not pass on the creator's inheritable thread locals.
            Thread thread = new Thread(null, task, prefix + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }

    private ThreadFactory withClassLoader(ThreadFactory factory) {
        return task -> {
            Thread thread = factory.newThread(task);
            thread.setContextClassLoader(classLoader);
            return thread;
        };
    }
}
