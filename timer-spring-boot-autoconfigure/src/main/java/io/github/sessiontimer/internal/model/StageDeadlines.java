package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@link Countdown#stageDeadlines}, by which lists find a timer. They are stored, as a store knows neither
 * calendars nor definitions, and decide nothing about when it fires.
 */
public final class StageDeadlines {

    /** Stands in for the stages while their deadlines are still to be worked out. No stage is called so. */
    public static final String UNKNOWN_STAGE = "?";

    public static final Map<String, Long> UNKNOWN = Map.of(UNKNOWN_STAGE, 0L);

    private StageDeadlines() {}

    /** Follows what a command has done. Without the calendar that is left to the next list, so that no call fails for it. */
    static void update(Step step, Entry before) {
        update(step, step.entry.current, before);
        update(step, step.entry.successor, before);
    }

    private static void update(Step step, @Nullable Countdown countdown, Entry before) {
        if (countdown == null
                || (!step.timer.listsStages() && countdown.stageDeadlines.isEmpty())
                || isTimedAs(countdown, before.current)
                || isTimedAs(countdown, before.successor)) {
            return;
        }
        try {
            countdown.stageDeadlines = of(step, countdown);
        } catch (CalendarNeededException e) {
            countdown.stageDeadlines = UNKNOWN;
        }
    }

    /** Returns whether there was a timer to work them out for. */
    static boolean workOut(Step step) {
        Countdown current = step.entry.current;
        if (current != null) {
            current.stageDeadlines = of(step, current);
        }
        return current != null;
    }

    private static Map<String, Long> of(Step step, Countdown countdown) {
        TimerDefinition timer = step.timer;
        if (!timer.listsStages()) {
            return Map.of();
        }
        Countdown counted = countdown.copy();
        Deadlines.ensureOrigin(counted, timer);
        StagePlan plan = counted.plan(timer);
        Map<String, Long> toCome = step.deadlines.ofStagesToCome(counted, timer);
        Map<String, Long> all = new HashMap<>(4);
        for (String stage = plan.next(timer.firstStage().name()); stage != null; stage = plan.next(stage)) {
            Long deadline = toCome.get(stage);
            all.put(
                    timer.storedStage(stage),
                    deadline != null ? deadline : step.deadlines.ofStage(counted, plan.after(stage)));
        }
        return Map.copyOf(all);
    }

    private static boolean isTimedAs(Countdown one, @Nullable Countdown other) {
        return other != null
                && one.dueAt == other.dueAt
                && Objects.equals(one.stage, other.stage)
                && one.occurrence == other.occurrence
                && one.pausedAt.equals(other.pausedAt)
                && one.origin.equals(other.origin)
                && one.usedBeforeOrigin == other.usedBeforeOrigin
                && one.ownStages.equals(other.ownStages)
                && Objects.equals(one.hours, other.hours)
                && one.stageDeadlines.equals(other.stageDeadlines);
    }
}
