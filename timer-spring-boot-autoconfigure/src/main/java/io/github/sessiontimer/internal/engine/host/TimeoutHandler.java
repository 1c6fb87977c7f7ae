package io.github.sessiontimer.internal.engine.host;

import org.jspecify.annotations.Nullable;

/** Runs on a worker's thread. Anything thrown is a failure. */
@FunctionalInterface
public interface TimeoutHandler {

    /** Returns null to acknowledge the timeout, or else what is left to do. */
    @Nullable
    Continuation handle(Timeout timeout) throws Exception;
}
