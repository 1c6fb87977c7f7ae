package io.github.sessiontimer.internal.store.redis.shard;

import io.github.sessiontimer.internal.store.ClockBounds;

/**
 * A step forward of a shard's clock, between two readings. A change that waited across it must not count it as time.
 *
 * @param before times below this were reckoned by the clock as it went before
 */
record ClockJump(long before, long span) {

    static final ClockJump NONE = new ClockJump(Long.MIN_VALUE, 0);

    /** A smaller difference may be drift. */
    private static final long LEAST = 1_000_000;

    /** Returns the jump to reckon with after these two readings. A step back undoes this one. */
    ClockJump after(ClockBounds earlier, ClockBounds later) {
        if (later.lowerOffset() - earlier.upperOffset() > LEAST) {
            return new ClockJump(
                    Math.max(earlier.readAt() + later.lowerOffset(), later.readAt() + earlier.upperOffset()),
                    later.upperOffset() - earlier.upperOffset());
        }
        return earlier.lowerOffset() - later.upperOffset() > LEAST ? NONE : this;
    }

    long correct(long time) {
        return time < before ? time + span : time;
    }
}
