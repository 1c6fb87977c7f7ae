package io.github.sessiontimer.internal.model;

import java.util.OptionalLong;

/**
 * How much of a timer's time has passed before its start call.
 *
 * @param startedAt the time that it counts from, if that is not the call's
 * @param used what was used up at that time
 */
public record Backdating(OptionalLong startedAt, long used) {

    public static final Backdating NONE = new Backdating(OptionalLong.empty(), 0);
}
