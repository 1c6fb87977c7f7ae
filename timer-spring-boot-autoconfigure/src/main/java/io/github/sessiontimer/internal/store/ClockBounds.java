package io.github.sessiontimer.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * Bounds a store's clock by this instance's monotonic one. The store read its time between the request and the reply,
 * so the one gives an upper bound and the other a lower. All values are microseconds.
 *
 * @param lowerOffset what to add to the monotonic clock for a time that the store has passed
 * @param upperOffset the same for a time that it has not
 */
public record ClockBounds(long lowerOffset, long upperOffset, long readAt) {

    /** Two clocks are taken to drift apart by at most one part in this many. */
    private static final long DRIFT = 5_000;

    public static ClockBounds of(long storeTime, long sentAt, long receivedAt) {
        return new ClockBounds(storeTime - receivedAt, storeTime - sentAt, receivedAt);
    }

    /** Keeps the earlier upper bound if it is closer and still holds, so that one slow reply makes no timer late. */
    public ClockBounds after(@Nullable ClockBounds earlier) {
        if (earlier == null) {
            return this;
        }
        long drifted = earlier.upperOffset + (readAt - earlier.readAt) / DRIFT;
        return drifted < lowerOffset ? this : new ClockBounds(lowerOffset, Math.min(upperOffset, drifted), readAt);
    }
}
