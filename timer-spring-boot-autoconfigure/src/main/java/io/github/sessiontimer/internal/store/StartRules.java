package io.github.sessiontimer.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * What a start stores about how its timer goes on.
 *
 * @param hours the name of the calendar whose open time counts, or null if all time does
 * @param trace the caller's trace context and baggage, which the store only carries along
 */
public record StartRules(
        OwnStages stages,
        @Nullable String hours,
        @Nullable String group,
        @Nullable String trace,
        DeadlineForecast forecast) {

    public StartRules(OwnStages stages, @Nullable String hours, @Nullable String group) {
        this(stages, hours, group, null, DeadlineForecast.NONE);
    }

    /** Returns the rules of a start that chooses none of its own. */
    public static StartRules of(TimerDefinition timer) {
        return new StartRules(OwnStages.NONE, timer.hours(), null);
    }
}
