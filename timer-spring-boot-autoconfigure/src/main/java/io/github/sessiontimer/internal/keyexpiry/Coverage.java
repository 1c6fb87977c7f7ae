package io.github.sessiontimer.internal.keyexpiry;

/** A stretch of Redis's time in which this instance has heard every primary, and stored every expiry. */
final class Coverage {

    final long from;

    /** Moved on by the {@link Forwarder}. */
    volatile long to;

    Coverage(long from) {
        this.from = from;
        this.to = from;
    }
}
