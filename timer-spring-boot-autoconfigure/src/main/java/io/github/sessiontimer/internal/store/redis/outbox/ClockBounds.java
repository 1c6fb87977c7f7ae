package io.github.sessiontimer.internal.store.redis.outbox;

import org.jspecify.annotations.Nullable;

/**
 * Bounds a server's clock by this instance's monotonic one. The server read its time between the request and the reply,
 * so the one gives an upper bound and the other a lower. All values are microseconds.
 *
 * @param lowerOffset what to add to the monotonic clock for a time that the server has passed
 * @param upperOffset the same for a time that it has not
 */
record ClockBounds(long lowerOffset, long upperOffset, long readAt) {

    /** Two clocks are taken to drift apart by at most one part in this many. */
    private static final long DRIFT = 5_000;

    static ClockBounds of(long serverTime, long sentAt, long receivedAt) {
        return new ClockBounds(serverTime - receivedAt, serverTime - sentAt, receivedAt);
    }

    /** Keeps the earlier upper bound if it is closer and still holds, so that one slow reply makes no timer late. */
    ClockBounds after(@Nullable ClockBounds earlier) {
        if (earlier == null) {
            return this;
        }
        long drifted = earlier.upperOffset + (readAt - earlier.readAt) / DRIFT;
        return drifted < lowerOffset ? this : new ClockBounds(lowerOffset, Math.min(upperOffset, drifted), readAt);
    }
}
