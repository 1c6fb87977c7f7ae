package io.github.sessiontimer.reactive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import reactor.blockhound.BlockHound;

/** Notes each call that sleeps, waits, or does blocking I/O on an event loop of the web server, below this project's code. */
final class EventLoopWatch {

    static final String THREAD_PREFIX = "reactor-http-";

    private static final BlockingQueue<Error> seen = new LinkedTransferQueue<>();

    private EventLoopWatch() {}

    static void install() {
        BlockHound.builder()
                .nonBlockingThreadPredicate(others -> thread -> thread.getName().startsWith(THREAD_PREFIX))
                // To hand a task to another thread takes the lock of its queue for a moment.
                .allowBlockingCallsInside(ThreadPoolExecutor.class.getName(), "execute")
                .allowBlockingCallsInside("java.util.concurrent.ScheduledThreadPoolExecutor", "delayedExecute")
                // Whether a line of the log blocks is the host's choice of appender.
                .allowBlockingCallsInside("ch.qos.logback.classic.Logger", "callAppenders")
                .blockingMethodCallback(method -> note(new Error("An event loop called " + method)))
                .install();
    }

    private static void note(Error call) {
        if (Arrays.stream(call.getStackTrace())
                .map(StackTraceElement::getClassName)
                .anyMatch(type -> type.startsWith("io.github.sessiontimer") && !type.contains("EventLoopWatch"))) {
            seen.add(call);
        }
    }

    /** Returns what was seen since the last time. */
    static List<Error> takeBlockingCalls() {
        List<Error> calls = new ArrayList<>();
        seen.drainTo(calls);
        return calls;
    }
}
