package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * When the stage after a claimed one is due, under {@code stages-from: start}: a span of open time after {@code from}.
 */
public record NextStage(long from, long span, @Nullable String hours) {

    /** Returns its deadline. It may block, as {@code calendars} may. */
    public long dueAt(Function<String, BusinessHours> calendars) {
        return hours == null ? from + span : OpenTimeQuestion.plus(calendars.apply(hours), from, span);
    }
}
