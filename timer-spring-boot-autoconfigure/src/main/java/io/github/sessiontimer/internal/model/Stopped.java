package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import org.jspecify.annotations.Nullable;

/**
 * What a measured stop has done.
 *
 * @param progress null unless it has ended a timer that counts its time
 */
public record Stopped(StopResult result, @Nullable Progress progress) {

    /** {@code before} is the entry as the stop found it. */
    public static Stopped of(StopResult result, TimerDefinition timer, Entry before, long now) {
        Countdown ended = result == StopResult.STALE ? null : before.shown();
        return new Stopped(result, ended == null || ended.origin.isEmpty() ? null : Progress.of(timer, ended, now));
    }
}
