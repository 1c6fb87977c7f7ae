package io.github.sessiontimer.internal.engine.state;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a timer's burst under {@code max-rate} to one second's worth. Guarded by the engine's lock.
 *
 * <p>The store holds each shard to its share of the rate, but a shard that has been quiet gives its first timeout at
 * once. With more shards than deliveries a second, those add up to more than a second's worth. Then this token bucket
 * spreads them out. A poll with room takes one token, since such a shard gives at most one delivery at a time.
 */
public final class BurstLimit {

    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** The time in which one token is added, or 0 if the store's own limit is enough. */
    private final long interval;

    /** When the bucket will be full again. */
    private long fullAt;

    BurstLimit(double maxRate, int shards, long now) {
        boolean needed = maxRate > 0 && shards > Math.max(1, maxRate);
        // The cap keeps the arithmetic on times from overflowing, however small the rate is.
        this.interval = needed ? (long) Math.min(SECOND / maxRate, Long.MAX_VALUE / 4.0) : 0;
        this.fullAt = now;
    }

    /** Returns the nanoseconds until there is a token, or 0 if there is one now. */
    public long untilToken(long now) {
        return interval == 0 ? 0 : Math.max(0, fullAt - now - Math.max(0, SECOND - interval));
    }

    public void take(long now) {
        fullAt = now + Math.max(0, fullAt - now) + interval;
    }

    /** For a poll that brought nothing for a handler. */
    public void giveBack() {
        fullAt -= interval;
    }
}
