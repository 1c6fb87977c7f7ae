package io.github.sessiontimer.internal.keyexpiry;

/** An interval on Redis's clock during which this instance has heard every primary, and stored every expiry. */
final class HeardInterval {

    final long from;

    /** Advanced by the {@link ExpiryWriter}'s thread. */
    volatile long to;

    HeardInterval(long from) {
        this.from = from;
        this.to = from;
    }
}
