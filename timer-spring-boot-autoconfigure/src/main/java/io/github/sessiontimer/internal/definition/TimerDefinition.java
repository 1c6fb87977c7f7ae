package io.github.sessiontimer.internal.definition;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One timer's settings in this service, with every default filled in.
 *
 * @param storedAs the name in its keys, its outbox rows and its event ids, which a timer keeps when it is renamed
 * @param stages never empty; a timer without stages has one, named {@link #ONLY_STAGE}
 * @param stagesFromStart whether each stage counts from the start, rather than from the one before it
 * @param hours the name of the calendar whose open time the timer counts, or null if it counts all time
 * @param maxRate deliveries a second over all instances, or 0 for no limit
 * @param concurrency the most workers that the timer may hold, or 0 to leave that to the engine
 * @param groupConcurrency the most of them that one group may hold, or 0 for no limit of its own
 */
public record TimerDefinition(
        String name,
        String storedAs,
        List<Stage> stages,
        boolean stagesFromStart,
        @Nullable String hours,
        boolean restartOnStart,
        @Nullable Duration maxLifetime,
        Duration jitter,
        Duration handlerTimeout,
        Retry retry,
        Overdue overdue,
        double maxRate,
        int concurrency,
        int groupConcurrency,
        int priority,
        boolean ordered,
        Duration remember,
        Duration keepFired,
        Duration keepHistory,
        boolean propagate,
        boolean deliver) {

    /** The name of the one stage of a timer that declares none. */
    public static final String ONLY_STAGE = "timeout";

    /** What the names of timers and stages are made of. They go into keys and scripts unescaped. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}");

    public TimerDefinition {
        stages = List.copyOf(stages);
        requireName(storedAs);
        stages.forEach(stage -> requireName(stage.storedAs()));
    }

    private static void requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("The name '" + name + "' does not match " + NAME);
        }
    }

    public Stage firstStage() {
        return stages.get(0);
    }

    /** Returns false for a timer without stages, whose records name no stage. */
    public boolean staged() {
        return stages.size() > 1 || !firstStage().name().equals(ONLY_STAGE);
    }

    /** Returns whether each stage but the first has a list by its deadline. */
    public boolean listsStages() {
        return stagesFromStart && stages.size() > 1;
    }

    /** Returns the stage that an entry means by this stored name. One that names none is in the first. */
    public String stageOrFirst(@Nullable String stored) {
        for (Stage stage : stages) {
            if (stored == null || stage.storedAs().equals(stored)) {
                return stage.name();
            }
        }
        return requireNonNull(stored);
    }

    /** Returns the name under which entries have this stage. */
    public String storedStage(String name) {
        for (Stage stage : stages) {
            if (stage.name().equals(name)) {
                return stage.storedAs();
            }
        }
        return name;
    }

    /** Returns a timer that this instance does not declare and never delivers, which remembers as long as this one. */
    public TimerDefinition undeclared(String shownName, String storedName) {
        List<Stage> only = List.of(new Stage(ONLY_STAGE, Duration.ZERO));
        return new TimerDefinition(
                shownName,
                storedName,
                only,
                false,
                null,
                false,
                null,
                Duration.ZERO,
                handlerTimeout,
                retry,
                overdue,
                0,
                0,
                0,
                0,
                false,
                remember,
                Duration.ZERO,
                keepHistory,
                false,
                false);
    }

    public boolean declares(String stage) {
        return stages.stream().anyMatch(declared -> declared.name().equals(stage));
    }

    /** Returns the stage that an entry means by this stored name, if that stage repeats. */
    public @Nullable Stage repeatingStage(@Nullable String stored) {
        for (Stage stage : stages) {
            if (stored == null || stage.storedAs().equals(stored)) {
                return stage.every().isZero() ? null : stage;
            }
        }
        return null;
    }

    /** Returns the stage that follows this one, or null after the last. */
    public @Nullable Stage stageAfter(String stage) {
        for (int i = 1; i < stages.size(); i++) {
            if (stages.get(i - 1).name().equals(stage)) {
                return stages.get(i);
            }
        }
        return null;
    }

    /** Returns a random span of 0 to {@link #jitter}. */
    public long drawJitter(RandomGenerator random) {
        return jitter.isZero() ? 0 : random.nextLong(Micros.of(jitter) + 1);
    }

    /**
     * One step of a timer, due this long after the start, or after the step before it was handled.
     *
     * @param every the time between its occurrences, or zero if it has only one
     * @param times the most occurrences, or 0 for no limit
     */
    public record Stage(String name, String storedAs, Duration after, Duration every, int times) {

        public Stage(String name, String storedAs, Duration after) {
            this(name, storedAs, after, Duration.ZERO, 0);
        }

        public Stage(String name, Duration after) {
            this(name, name, after);
        }
    }

    /**
     * How often a failed delivery is made, and the wait before the second attempt, which doubles up to a limit.
     *
     * @param jitter the largest share of a wait that is added to it at random
     */
    public record Retry(int maxAttempts, Duration backoff, Duration maxBackoff, double jitter) {

        public Retry(int maxAttempts, Duration backoff, Duration maxBackoff) {
            this(maxAttempts, backoff, maxBackoff, 0);
        }

        /** Returns the wait after a failure that had this many before it. */
        public long backoffAfter(int earlierFailures) {
            double doubled = Math.scalb((double) Micros.of(backoff), earlierFailures);
            return (long) Math.min(doubled, (double) Micros.of(maxBackoff));
        }

        /** {@code draw} is a random number from 0 to 1. */
        public long addJitter(long wait, double draw) {
            return wait + (long) (wait * jitter * draw);
        }
    }

    /** What becomes of a timeout whose first delivery is later than {@code after}. */
    public record Overdue(Duration after, Action action) {

        /** Returns whether a first delivery this late is dropped or postponed. */
        public boolean lapses(long lateness) {
            return action != Action.FIRE && lateness > Micros.of(after);
        }

        /** The choices of {@code overdue.action}. */
        public enum Action {
            FIRE,
            DROP,
            POSTPONE
        }
    }
}
