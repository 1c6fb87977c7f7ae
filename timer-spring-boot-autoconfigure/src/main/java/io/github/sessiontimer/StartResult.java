package io.github.sessiontimer;

/** What a start did. */
public enum StartResult {
    /** A new timer runs. Dead letters stay. So does a last stage that is being delivered, unless this was a restart. */
    STARTED,
    /** The timer keeps its deadline. A restart answers this once {@code max-lifetime} is used up, and sets the payload. */
    ALREADY_RUNNING,
    /** The timer was running or paused, and begins again from its first stage. A paused timer stays paused. */
    RESTARTED,
    /** Nothing changed, because this sequence number or a higher one has been seen. */
    STALE
}
