package io.github.sessiontimer.internal.definition;

import io.github.sessiontimer.internal.definition.TimerDefinition.Stage;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The stages of one session's timer: the declared ones with its own laid over them. */
public record StagePlan(TimerDefinition timer, OwnStages own) {

    /** Returns the first stage that is not skipped. A start that skips all is refused before it gets here. */
    public String first() {
        String first = timer.firstStage().name();
        String next = skips(first) ? next(first) : null;
        return next == null ? first : next;
    }

    /** Returns the stage that follows this one and is not skipped, or null if there is none. */
    public @Nullable String next(String stage) {
        Stage next = timer.stageAfter(stage);
        while (next != null && skips(next.name())) {
            next = timer.stageAfter(next.name());
        }
        return next == null ? null : next.name();
    }

    /**
     * Returns a stage's {@code after}, or 0 for a stage that is not declared. Counted from the start, no stage waits
     * longer than one that follows it.
     */
    public long after(String stage) {
        long after = ownAfter(stage).orElseGet(() -> declaredAfter(stage));
        String next = timer.stagesFromStart() ? next(stage) : null;
        return next == null ? after : Math.min(after, after(next));
    }

    /** Returns whether stages are declared after this one, and the session's timer skips them all. */
    public boolean skipsAllAfter(String stage) {
        return timer.stageAfter(stage) != null && next(stage) == null;
    }

    public boolean mentions(String stage) {
        return own.afters().containsKey(timer.storedStage(stage));
    }

    public boolean skips(String stage) {
        return own.afters().getOrDefault(timer.storedStage(stage), 0L) == OwnStages.SKIPPED;
    }

    public OptionalLong ownAfter(String stage) {
        long after = own.afters().getOrDefault(timer.storedStage(stage), OwnStages.SKIPPED);
        return after == OwnStages.SKIPPED ? OptionalLong.empty() : OptionalLong.of(after);
    }

    public long declaredAfter(String stage) {
        for (Stage declared : timer.stages()) {
            if (declared.name().equals(stage)) {
                return Micros.of(declared.after());
            }
        }
        return 0;
    }
}
