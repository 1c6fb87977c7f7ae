package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.definition.StagePlan;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.input.Limits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Checks the stages of {@link StartOptions} against those that one timer declares. */
final class StageOptions {

    private final TimerDefinition timer;
    private final List<String> declared;

    StageOptions(TimerDefinition timer) {
        this.timer = timer;
        this.declared = timer.stages().stream().map(TimerDefinition.Stage::name).toList();
    }

    /** Counted from the start, a timeout is the first stage's {@code after}, and is stored and checked as that. */
    OwnStages ofStart(StartOptions options) {
        OwnStages own = read(options);
        if (timer.stagesFromStart()) {
            Duration timeout = options.getTimeout().orElse(null);
            if (timeout != null) {
                String first = new StagePlan(timer, own).first();
                own = own.with(new OwnStages(
                        Map.of(timer.storedStage(first), Micros.of(Limits.checkSpan("timeout", timeout)))));
            }
            checkRising(own, true);
        }
        return own;
    }

    /** The stages that the options leave alone may have stored values, so only the given ones can be compared. */
    OwnStages ofReschedule(StartOptions changes) {
        OwnStages own = read(changes);
        if (timer.stagesFromStart()) {
            checkRising(own, false);
        }
        return own;
    }

    private OwnStages read(StartOptions options) {
        if (options.getStages().isEmpty() && options.getSkippedStages().isEmpty()) {
            return OwnStages.NONE;
        }
        Map<String, Long> afters = new HashMap<>(4);
        options.getStages()
                .forEach((stage, after) ->
                        afters.put(requireDeclared(stage), Micros.of(Limits.checkSpan("stage's 'after'", after))));
        options.getSkippedStages().forEach(stage -> afters.put(requireDeclared(stage), OwnStages.SKIPPED));
        if (options.getSkippedStages().size() == declared.size()) {
            throw refuse("The options skip every stage. Keep one, or stop the timer.");
        }
        return new OwnStages(afters);
    }

    /** Returns the stage's stored name. */
    private String requireDeclared(String stage) {
        if (!declared.contains(stage)) {
            throw refuse("Unknown stage '" + Limits.excerpt(stage) + "'.");
        }
        return timer.storedStage(stage);
    }

    private void checkRising(OwnStages own, boolean withDeclared) {
        StagePlan plan = new StagePlan(timer, own);
        String previous = "";
        long previousAfter = -1;
        for (String stage : declared) {
            OptionalLong ownAfter = plan.ownAfter(stage);
            if (ownAfter.isEmpty() && (plan.skips(stage) || !withDeclared)) {
                continue;
            }
            long after = ownAfter.orElseGet(() -> plan.declaredAfter(stage));
            if (after <= previousAfter) {
                throw refuse(("The stage '%s' would be due after %s, and '%s' after %s. With 'stages-from: start', each"
                                + " must come later than the one before it: set both, or skip one.")
                        .formatted(previous, Micros.toDuration(previousAfter), stage, Micros.toDuration(after)));
            }
            previous = stage;
            previousAfter = after;
        }
    }

    private IllegalArgumentException refuse(String problem) {
        return new IllegalArgumentException("%s The stages of the timer '%s' are: %s."
                .formatted(problem, timer.name(), String.join(", ", declared)));
    }
}
