package io.github.sessiontimer.internal.model;

import java.util.OptionalLong;

/**
 * The highest sequence numbers that one session's timer has seen.
 *
 * @param pauses whether {@code highestPauseOrResume} was a pause's
 */
public record Numbers(
        OptionalLong highestStart, OptionalLong highestStop, OptionalLong highestPauseOrResume, boolean pauses) {

    public static final Numbers NONE =
            new Numbers(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty(), false);

    Numbers withStart(OptionalLong number) {
        return new Numbers(number, highestStop, highestPauseOrResume, pauses);
    }

    /** A stop makes every earlier pause and resume stale by itself, so their number is dropped. */
    Numbers withStop(OptionalLong number) {
        return isAtLeast(number, highestPauseOrResume)
                ? new Numbers(highestStart, number, OptionalLong.empty(), false)
                : new Numbers(highestStart, number, highestPauseOrResume, pauses);
    }

    Numbers withPauseOrResume(OptionalLong number, boolean isPause) {
        return new Numbers(highestStart, highestStop, number, isPause);
    }

    /** Returns whether a pause that came after this number has been seen, and no resume since. */
    boolean isPausedAfter(OptionalLong number) {
        return pauses && isAbove(highestPauseOrResume, number);
    }

    /** False unless both are present. */
    static boolean isAbove(OptionalLong one, OptionalLong other) {
        return one.isPresent() && other.isPresent() && one.getAsLong() > other.getAsLong();
    }

    /** False unless both are present. */
    static boolean isAtLeast(OptionalLong one, OptionalLong other) {
        return one.isPresent() && other.isPresent() && one.getAsLong() >= other.getAsLong();
    }
}
