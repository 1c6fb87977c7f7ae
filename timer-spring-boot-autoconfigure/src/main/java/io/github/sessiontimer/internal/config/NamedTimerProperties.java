package io.github.sessiontimer.internal.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of {@code session-timer.timers}. What it does not set, it takes from {@code session-timer}. */
public class NamedTimerProperties extends TimerProperties {

    /** Steps that fire one after the other, in place of a single timeout. */
    private List<Stage> stages = new ArrayList<>();

    /**
     * Name of the business hours whose open time this timer counts: an entry of session-timer.business-hours, or a name
     * that a BusinessHoursResolver bean knows.
     */
    private @Nullable String hours;

    /** Time after which a timer without stages fires again, counted from its last deadline. */
    private @Nullable Duration every;

    /** How often a timer with 'every' fires in all. Without it, it goes on until it is stopped. */
    private @Nullable Integer times;

    /** Key of an existing sorted set of session ids and deadlines, whose entries this timer takes over. */
    private @Nullable String adoptFrom;

    /** Name that the timer had before it was renamed, under which its entries stay. */
    private @Nullable String storedAs;

    private final KeyExpiry keyExpiry = new KeyExpiry();

    public @Nullable String getStoredAs() {
        return storedAs;
    }

    public void setStoredAs(@Nullable String storedAs) {
        this.storedAs = storedAs;
    }

    public List<Stage> getStages() {
        return stages;
    }

    public void setStages(List<Stage> stages) {
        this.stages = stages;
    }

    public @Nullable String getHours() {
        return hours;
    }

    public void setHours(@Nullable String hours) {
        this.hours = hours;
    }

    public @Nullable Duration getEvery() {
        return every;
    }

    public void setEvery(@Nullable Duration every) {
        this.every = every;
    }

    public @Nullable Integer getTimes() {
        return times;
    }

    public void setTimes(@Nullable Integer times) {
        this.times = times;
    }

    public @Nullable String getAdoptFrom() {
        return adoptFrom;
    }

    public void setAdoptFrom(@Nullable String adoptFrom) {
        this.adoptFrom = adoptFrom;
    }

    public KeyExpiry getKeyExpiry() {
        return keyExpiry;
    }

    /** Turns the expiry of Redis keys into timeouts of this timer. */
    public static class KeyExpiry {

        /** Prefix of the keys whose expiry is a timeout. The rest of the key is the session id. */
        private @Nullable String prefix;

        /** Whether to add the flags that are missing to notify-keyspace-events, with CONFIG SET. */
        private boolean configureRedis;

        public @Nullable String getPrefix() {
            return prefix;
        }

        public void setPrefix(@Nullable String prefix) {
            this.prefix = prefix;
        }

        public boolean isConfigureRedis() {
            return configureRedis;
        }

        public void setConfigureRedis(boolean configureRedis) {
            this.configureRedis = configureRedis;
        }
    }

    /** One step of a timer. */
    public static class Stage {

        /** Name that listeners know the stage by. */
        private @Nullable String name;

        /**
         * Time until this stage fires. The first stage counts from the start, and each later one from when the stage
         * before it was handled, unless stages-from says otherwise.
         */
        private @Nullable Duration after;

        /** Time after which this stage fires again, counted from its last deadline. */
        private @Nullable Duration every;

        /** How often a stage with 'every' fires in all. Without it, it goes on until the next stage, or a stop. */
        private @Nullable Integer times;

        /** Name that the stage had before it was renamed, under which entries go on naming it. */
        private @Nullable String storedAs;

        public @Nullable String getStoredAs() {
            return storedAs;
        }

        public void setStoredAs(@Nullable String storedAs) {
            this.storedAs = storedAs;
        }

        public @Nullable String getName() {
            return name;
        }

        public void setName(@Nullable String name) {
            this.name = name;
        }

        public @Nullable Duration getEvery() {
            return every;
        }

        public void setEvery(@Nullable Duration every) {
            this.every = every;
        }

        public @Nullable Integer getTimes() {
            return times;
        }

        public void setTimes(@Nullable Integer times) {
            this.times = times;
        }

        public @Nullable Duration getAfter() {
            return after;
        }

        public void setAfter(@Nullable Duration after) {
            this.after = after;
        }
    }
}
