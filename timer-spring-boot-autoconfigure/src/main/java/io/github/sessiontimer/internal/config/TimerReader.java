package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.definition.TimerDefinition.Overdue;
import io.github.sessiontimer.internal.definition.TimerDefinition.Retry;
import io.github.sessiontimer.internal.definition.TimerDefinition.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and checks one timer's settings. */
final class TimerReader {

    private static final String MISSING_IN_STAGE = "Give every stage a 'name' and an 'after'. A profile or environment"
            + " that overrides one stage replaces the whole list, so it has to repeat the others.";

    private TimerReader() {}

    static TimerDefinition read(Section section, int workers) {
        NamedTimerProperties timer = section.bindTo(new NamedTimerProperties());
        Duration maxLifetime = timer.getMaxLifetime();
        Integer concurrency = timer.getConcurrency();
        Integer groupConcurrency = timer.getGroupConcurrency();
        Double maxRate = timer.getMaxRate();
        if (maxRate != null && !(maxRate > 0 && Double.isFinite(maxRate))) {
            section.report("max-rate", "is out of range", "Use a number above 0, or leave it out for no limit.");
        }
        return new TimerDefinition(
                section.name(),
                storedName(section, "stored-as", timer.getStoredAs(), section.name()),
                stages(section, timer),
                timer.getStagesFrom() == TimerProperties.StagesFrom.START,
                timer.getHours(),
                timer.getOnStart() == TimerProperties.OnStart.RESTART,
                maxLifetime == null ? null : section.positive("max-lifetime", maxLifetime),
                timer.getJitter(),
                section.positive("handler-timeout", timer.getHandlerTimeout()),
                retry(section, timer.getRetry()),
                new Overdue(
                        section.positive("overdue.after", timer.getOverdue().getAfter()),
                        timer.getOverdue().getAction()),
                maxRate == null ? 0 : maxRate,
                concurrency == null ? 0 : Math.min(workers, section.positive("concurrency", concurrency)),
                groupConcurrency == null
                        ? 0
                        : Math.min(workers, section.positive("group-concurrency", groupConcurrency)),
                timer.getPriority(),
                timer.isOrdered(),
                timer.getRemember(),
                timer.getKeepFired(),
                timer.getKeepHistory(),
                timer.isPropagate(),
                timer.isDeliver());
    }

    private static List<Stage> stages(Section section, NamedTimerProperties timer) {
        if (timer.getStages().isEmpty()) {
            Stage only = new Stage(TimerDefinition.ONLY_STAGE, timer.getTimeout());
            return List.of(repeating(section, "", only, timer.getEvery(), timer.getTimes()));
        }
        for (String key : List.of("every", "times")) {
            if (section.sets(key)) {
                section.report(key, "has no effect, as the timer has stages", "Move it to the stage that repeats.");
            }
        }
        if (section.sets("timeout")) {
            section.report(
                    "timeout", "has no effect, as the timer has stages", "Remove it, and set each stage's 'after'.");
        }
        List<Stage> stages = new ArrayList<>();
        for (int i = 0; i < timer.getStages().size(); i++) {
            NamedTimerProperties.Stage stage = timer.getStages().get(i);
            String path = "stages[" + i + "].";
            String name = stageName(section, path + "name", stage.getName(), stages);
            Duration after = stage.getAfter();
            if (after == null) {
                section.report(path + "after", "is missing", MISSING_IN_STAGE);
            } else if (timer.getStagesFrom() == TimerProperties.StagesFrom.START
                    && !stages.isEmpty()
                    && stages.get(i - 1).after().compareTo(after) >= 0) {
                section.report(
                        path + "after",
                        "is not longer than that of the stage before it",
                        "With 'stages-from: start', each 'after' counts from the start. Raise it, or set 'stages-from:"
                                + " previous'.");
            }
            String storedAs = storedName(section, path + "stored-as", stage.getStoredAs(), name);
            if (stages.stream().anyMatch(earlier -> earlier.storedAs().equals(storedAs))) {
                section.report(
                        path + (stage.getStoredAs() == null ? "name" : "stored-as"),
                        "is the name under which an earlier stage is stored",
                        "Give each stage a stored name of its own.");
            }
            Stage once = new Stage(name, storedAs, after == null ? Duration.ZERO : after);
            stages.add(repeating(section, path, once, stage.getEvery(), stage.getTimes()));
            if (stage.getEvery() != null && i + 1 < timer.getStages().size()) {
                checkRepeatsBefore(
                        section, path, timer, stage, timer.getStages().get(i + 1));
            }
        }
        return stages;
    }

    private static Stage repeating(
            Section section, String path, Stage once, @Nullable Duration every, @Nullable Integer times) {
        if (every == null) {
            if (times != null && section.isReadable(path + "every")) {
                section.report(
                        path + "times",
                        "has no effect without 'every'",
                        "Add 'every', the time between the occurrences, or remove 'times'.");
            }
            return once;
        }
        return new Stage(
                once.name(),
                once.storedAs(),
                once.after(),
                section.positive(path + "every", every),
                times == null ? 0 : section.positive(path + "times", times));
    }

    /** A start can bring stages of its own, so an 'every' that is longer than the declared gap is no mistake. */
    private static void checkRepeatsBefore(
            Section section,
            String path,
            NamedTimerProperties timer,
            NamedTimerProperties.Stage stage,
            NamedTimerProperties.Stage next) {
        if (timer.getStagesFrom() != TimerProperties.StagesFrom.START
                && stage.getTimes() == null
                && section.isReadable(path + "times")) {
            section.report(
                    path + "every",
                    "has no 'times', so the stage '" + next.getName() + "' would never come",
                    "Add 'times', or set 'stages-from: start' to repeat until the next stage's deadline.");
        }
    }

    private static String storedName(Section section, String path, @Nullable String storedAs, String name) {
        if (storedAs != null && !TimerDefinition.NAME.matcher(storedAs).matches()) {
            section.report(path, "is no valid name", Section.NAME_RULE);
            return name;
        }
        return Objects.requireNonNullElse(storedAs, name);
    }

    private static String stageName(Section section, String path, @Nullable String name, List<Stage> earlier) {
        if (name == null) {
            section.report(path, "is missing", MISSING_IN_STAGE);
        } else if (!TimerDefinition.NAME.matcher(name).matches()) {
            section.report(path, "is no valid name", Section.NAME_RULE);
        } else if (earlier.stream().anyMatch(stage -> stage.name().equals(name))) {
            section.report(path, "repeats an earlier stage", "Give each stage a name of its own.");
        } else {
            return name;
        }
        return "misnamed-" + earlier.size();
    }

    /**
     * A {@code backoff} above the default {@code max-backoff} raises that default to match. A {@code max-backoff} below
     * the default {@code backoff} lowers that default.
     */
    private static Retry retry(Section section, TimerProperties.Retry retry) {
        int attempts = section.positive("retry.max-attempts", retry.getMaxAttempts());
        double jitter = retry.getJitter();
        if (!(jitter >= 0 && jitter <= 1)) {
            section.report("retry.jitter", "is out of range", "Use a share of 0 to 1, such as 0.2 for 20%.");
        }
        Duration first = retry.getBackoff();
        Duration longest = retry.getMaxBackoff();
        if (first.compareTo(longest) <= 0) {
            return new Retry(attempts, first, longest, jitter);
        }
        if (!section.setsOrInherits("retry.max-backoff")) {
            return new Retry(attempts, first, first, jitter);
        }
        if (!section.setsOrInherits("retry.backoff") || !section.isReadable("retry.backoff")) {
            return new Retry(attempts, longest, longest, jitter);
        }
        section.report(
                "retry.max-backoff",
                "is shorter than retry.backoff of the timer '" + section.name() + "'",
                "Raise retry.max-backoff, or lower retry.backoff.");
        return new Retry(attempts, first, first, jitter);
    }
}
