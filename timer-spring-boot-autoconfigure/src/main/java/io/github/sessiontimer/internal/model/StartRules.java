package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import org.jspecify.annotations.Nullable;

/**
 * What a start gives its timer, beside a deadline and a payload.
 *
 * @param hours the name of the calendar whose open time counts, or null if all time does
 * @param trace the caller's trace context and baggage, which is only carried along
 */
public record StartRules(
        OwnStages stages,
        @Nullable String hours,
        @Nullable String group,
        @Nullable String trace,
        Backdating backdating) {

    public StartRules(OwnStages stages, @Nullable String hours, @Nullable String group, @Nullable String trace) {
        this(stages, hours, group, trace, Backdating.NONE);
    }

    public StartRules(OwnStages stages, @Nullable String hours, @Nullable String group) {
        this(stages, hours, group, null);
    }

    /** Returns the rules of a start that chooses none of its own. */
    public static StartRules of(TimerDefinition timer) {
        return new StartRules(OwnStages.NONE, timer.hours(), null);
    }
}
