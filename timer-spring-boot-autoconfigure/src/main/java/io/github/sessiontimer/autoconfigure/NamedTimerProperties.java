package io.github.sessiontimer.autoconfigure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code session-timer.timers}. What it does not set, it takes from {@code session-timer}. */
public class NamedTimerProperties extends TimerProperties {

    /** Steps that fire one after the other, in place of a single timeout. */
    private List<Stage> stages = new ArrayList<>();

    public List<Stage> getStages() {
        return stages;
    }

    public void setStages(List<Stage> stages) {
        this.stages = stages;
    }

    /** One step of a timer. */
    public static class Stage {

        /** Name that listeners know the stage by. */
        private @Nullable String name;

        /** Time from the start, or from when the stage before was handled. */
        private @Nullable Duration after;

        public @Nullable String getName() {
            return name;
        }

        public void setName(@Nullable String name) {
            this.name = name;
        }

        public @Nullable Duration getAfter() {
            return after;
        }

        public void setAfter(@Nullable Duration after) {
            this.after = after;
        }
    }
}
