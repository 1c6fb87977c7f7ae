package io.github.sessiontimer.internal.definition;

import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A declared timer, and the stages of it that this instance handles. With no stages, the instance claims nothing of the
 * timer, but still sweeps what has been remembered long enough.
 *
 * @param waitsWithoutThread whether all its listeners return futures or publishers
 */
public record WatchedTimer(TimerDefinition timer, Set<String> stages, boolean waitsWithoutThread) {

    public WatchedTimer(TimerDefinition timer, Set<String> stages) {
        this(timer, stages, false);
    }

    /** Returns whether the instance claims an entry that names this stage, or none. */
    public boolean listensTo(@Nullable String storedStage) {
        return storedStages().contains(Objects.requireNonNullElse(storedStage, ""));
    }

    /** Returns the stages as entries name them. An entry that names none has the empty string, and is in the first. */
    public Set<String> storedStages() {
        // Without stages, an entry that names one was started by an instance whose stages this one does not know.
        Set<String> stored = new HashSet<>();
        if (timer.staged()) {
            stages.forEach(stage -> stored.add(timer.storedStage(stage)));
        }
        if (stages.contains(timer.firstStage().name())) {
            stored.add("");
        }
        return stored;
    }
}
