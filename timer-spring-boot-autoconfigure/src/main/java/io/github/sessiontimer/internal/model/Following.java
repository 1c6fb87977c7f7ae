package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What follows a delivery at a deadline that is known beforehand, and which that delivery must not hold up: the next
 * occurrence of its stage, or the next stage if that counts from the start.
 */
public record Following(long dueAt, boolean isOccurrence) {

    /** Returns whether anything does. It needs no calendar. */
    public static boolean exists(Countdown countdown, TimerDefinition timer) {
        return Repeats.mayRecur(countdown, timer) || (timer.stagesFromStart() && countdown.nextStage(timer) != null);
    }

    /** Call it only if one {@link #exists}, and with the countdown's calendar. */
    public static Following of(
            Countdown countdown, TimerDefinition timer, Function<String, @Nullable BusinessHours> calendars) {
        Countdown counted = countdown.copy();
        Deadlines.ensureOrigin(counted, timer);
        Deadlines deadlines = new Deadlines(calendars, countdown.dueAt);
        Repeats repeats = new Repeats(timer, deadlines);
        long after = after(counted, repeats).orElseThrow();
        return new Following(
                deadlines.ofStage(counted, after), repeats.next(counted).isPresent());
    }

    /** Returns the time used at which it is due. */
    static OptionalLong after(Countdown countdown, Repeats repeats) {
        OptionalLong occurrence = repeats.next(countdown);
        long end = repeats.end(countdown);
        return occurrence.isPresent() || end == Long.MAX_VALUE ? occurrence : OptionalLong.of(end);
    }
}
