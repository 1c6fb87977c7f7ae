package io.github.sessiontimer.benchmarks.soak.check;

import io.github.sessiontimer.benchmarks.soak.history.HandlerRun;
import io.github.sessiontimer.benchmarks.soak.history.OwnStages;
import io.github.sessiontimer.benchmarks.soak.history.Sla;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The stages that a countdown goes through. A call sets the deadline of the first.
 *
 * @param first a {@link HandlerRun#stage}, as is {@code last}
 * @param gap from the first being handled to the deadline of the last, if they differ
 */
record StageSpan(int first, int last, long gap) {

    static final StageSpan OF_AN_SLA = new StageSpan(1, Sla.LAST, 0);

    /** A timer without stages has no {@code secondStageAfter}. */
    static StageSpan declared(@Nullable Duration secondStageAfter) {
        return secondStageAfter == null
                ? new StageSpan(1, 1, 0)
                : new StageSpan(1, 2, CheckSettings.micros(secondStageAfter));
    }

    StageSpan with(OwnStages own) {
        return switch (own) {
            case NONE, USED, BACKDATED -> this;
            case SKIP_FIRST -> from(last);
            case SKIP_SECOND, STOPPED_BY_HANDLER -> new StageSpan(first, first, gap);
            case LATER_SECOND -> new StageSpan(first, last, CheckSettings.micros(OwnStages.LATER_SECOND_AFTER));
        };
    }

    StageSpan from(int stage) {
        return new StageSpan(stage, last, gap);
    }

    boolean contains(int stage) {
        return first <= stage && stage <= last;
    }
}
