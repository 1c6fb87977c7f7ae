package io.github.sessiontimer;

/** What a stop did. */
public enum StopResult {
    /** The timer is gone. No handler is running for it, and none will begin. */
    STOPPED,
    /**
     * The timer is gone, but a handler may be running or about to begin. It is not retried, no later stage follows,
     * and its {@link SessionTimeoutEvent#isCurrent()} is false from now on. A handler that makes the stop itself, on its
     * own thread, stays current and is retried if it throws.
     */
    FIRING,
    /** There was no timer to stop. */
    NOT_FOUND,
    /**
     * The stop is a repeat, or a higher sequence number has been seen. A timer that a later message started keeps
     * running.
     */
    STALE
}
