package io.github.sessiontimer.internal.engine.host;

/** Runs on a worker thread. A normal return acknowledges the timeout, and anything thrown is a failure. */
@FunctionalInterface
public interface TimeoutHandler {

    void handle(Timeout timeout) throws Exception;
}
