package io.github.sessiontimer;

/** What a start did. */
public enum StartResult {
    /** A new timer runs. It replaces a dead letter, or a delivery of the last stage that is under way. */
    STARTED,
    /** The timer was running or paused, and keeps its deadline. */
    ALREADY_RUNNING,
    /** The timer was running or paused, and begins again from its first stage. A paused timer stays paused. */
    RESTARTED,
    /** Nothing changed, because this sequence number or a higher one has been seen. */
    STALE
}
