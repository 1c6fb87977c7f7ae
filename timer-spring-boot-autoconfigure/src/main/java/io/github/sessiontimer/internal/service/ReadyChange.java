package io.github.sessiontimer.internal.service;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Progress;
import io.github.sessiontimer.internal.model.Stopped;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change whose steps are final.
 *
 * <p>One that stops all timers also stops those that only another release of the application declares. The store may
 * tell of a new one just as it applies the change, and that one is then stopped in a second call.
 *
 * @param known null unless it stops all timers
 */
record ReadyChange(
        StoreCalls calls,
        String sessionId,
        List<Command<?>> steps,
        @Nullable KnownTimers known,
        OptionalLong sequence) {

    /** Returns the steps, and the stops of the undeclared timers that are known now. */
    List<Command<?>> commands() {
        return known == null
                ? steps
                : Stream.concat(steps.stream(), stopsMissingFrom(List.of()).stream())
                        .toList();
    }

    SessionChange.Result apply() {
        Results results = new Results();
        for (List<Command<?>> next = commands(); !next.isEmpty(); next = stopsMissingFrom(results.applied)) {
            results.add(next, calls.applyAll(sessionId, calls.measured(next)));
        }
        return results.toResult();
    }

    CompletionStage<SessionChange.Result> applyAsync() {
        return applyAsync(commands(), new Results());
    }

    private CompletionStage<SessionChange.Result> applyAsync(List<Command<?>> commands, Results results) {
        return calls.applyAllAsync(sessionId, calls.measured(commands), answers -> results.add(commands, answers))
                .thenCompose(added -> {
                    List<Command<?>> missing = stopsMissingFrom(results.applied);
                    return missing.isEmpty() ? completedFuture(results.toResult()) : applyAsync(missing, results);
                });
    }

    private List<Command<?>> stopsMissingFrom(List<Command<?>> applied) {
        return known == null
                ? List.of()
                : known.undeclaredOf(sessionId).stream()
                        .filter(timer -> applied.stream()
                                .noneMatch(done -> done.timer().storedAs().equals(timer.storedAs())))
                        .<Command<?>>map(timer -> new Command.Stop(timer, sequence))
                        .toList();
    }

    private final class Results {

        final List<Command<?>> applied = new ArrayList<>(steps.size());
        private final Map<String, StartResult> starts = new LinkedHashMap<>(4);
        private final Map<String, StopResult> stops = new LinkedHashMap<>(4);
        private final Map<String, Progress> stopped = new LinkedHashMap<>(4);

        /** An undeclared timer is named only if the session had it. */
        Results add(List<Command<?>> commands, List<Object> answers) {
            for (int i = 0; i < commands.size(); i++) {
                String timer = commands.get(i).timer().name();
                boolean isStep = applied.size() < steps.size();
                applied.add(commands.get(i));
                Object answer = answers.get(i);
                if (answer instanceof Stopped measured) {
                    answer = measured.result();
                    Progress progress = measured.progress();
                    if (progress != null) {
                        stopped.put(timer, progress);
                    }
                }
                if (answer instanceof StartResult started) {
                    starts.put(timer, started);
                } else if (answer instanceof StopResult stop && (isStep || stop != StopResult.NOT_FOUND)) {
                    stops.put(timer, stop);
                }
            }
            return this;
        }

        SessionChange.Result toResult() {
            return new SessionChange.Result(
                    Collections.unmodifiableMap(starts),
                    Collections.unmodifiableMap(stops),
                    stopped.isEmpty() ? Map.of() : new TimesUsed(stopped, calls));
        }
    }
}
