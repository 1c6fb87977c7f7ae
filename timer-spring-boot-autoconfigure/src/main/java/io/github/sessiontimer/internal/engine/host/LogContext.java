package io.github.sessiontimer.internal.engine.host;

/** Marks the log lines that are written on behalf of one timeout, as with SLF4J's MDC. */
public interface LogContext {

    LogContext NONE = (timer, sessionId) -> () -> {};

    /** Marks the calling thread's lines until the scope is closed. The session id holds no control characters. */
    Scope open(String timer, String sessionId);

    /** Puts the thread's context back as it was, whatever has been added to it meanwhile. */
    interface Scope extends AutoCloseable {

        @Override
        void close();
    }
}
