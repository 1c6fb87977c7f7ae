package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.transaction.Commits;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Checks each step as it is added, so that bad input throws inside the caller's transaction, not after it. */
final class StoreChange implements SessionChange {

    private static final int MAX_STEPS = 100;

    private final String sessionId;
    private final Function<String, TimerCommands> timers;
    private final List<Command<?>> everyStop;
    private final StoreCalls calls;
    private final Outbox outbox;
    private final Commits commits;
    private final List<Command<?>> added = new ArrayList<>(4);
    private int steps;
    private OptionalLong sequence = OptionalLong.empty();

    StoreChange(
            String sessionId,
            Function<String, TimerCommands> timers,
            List<Command<?>> everyStop,
            StoreCalls calls,
            Outbox outbox,
            Commits commits) {
        this.sessionId = sessionId;
        this.timers = timers;
        this.everyStop = everyStop;
        this.calls = calls;
        this.outbox = outbox;
        this.commits = commits;
    }

    @Override
    public SessionChange start(String timer) {
        return add(timers.apply(timer).start());
    }

    @Override
    public SessionChange start(String timer, Duration timeout) {
        return add(timers.apply(timer).start(timeout));
    }

    @Override
    public SessionChange start(String timer, StartOptions options) {
        return add(timers.apply(timer).start(options));
    }

    @Override
    public SessionChange stop(String timer) {
        return add(timers.apply(timer).stop());
    }

    @Override
    public SessionChange stopAll() {
        return add(everyStop);
    }

    @Override
    public SessionChange pause(String timer) {
        return add(timers.apply(timer).pause());
    }

    @Override
    public SessionChange resume(String timer) {
        return add(timers.apply(timer).resume());
    }

    @Override
    public SessionChange reschedule(String timer, StartOptions changes) {
        return add(timers.apply(timer).reschedule(changes));
    }

    private SessionChange add(List<? extends Command<?>> step) {
        if (steps == MAX_STEPS) {
            throw new IllegalArgumentException(
                    "A change holds at most " + MAX_STEPS + " starts and stops, pauses, resumes and reschedules.");
        }
        steps++;
        added.addAll(step);
        return this;
    }

    @Override
    public SessionChange sequence(long sequence) {
        this.sequence = OptionalLong.of(sequence);
        return this;
    }

    @Override
    public Result apply() {
        return apply(calls, sessionId, commands());
    }

    @Override
    public CompletionStage<Result> applyAsync() {
        List<Command<?>> commands = commands();
        return calls.applyAllAsync(sessionId, commands, results -> resultOf(commands, results));
    }

    @Override
    public void applyAfterCommit() {
        List<Command<?>> commands = commands();
        calls.checkHours(commands);
        commits.runAfter(() -> apply(calls, sessionId, commands));
    }

    @Override
    public void applyInTransaction() {
        List<Command<?>> commands = commands();
        calls.checkHours(commands);
        outbox.add(sessionId, commands);
    }

    private List<Command<?>> commands() {
        List<Command<?>> commands = new ArrayList<>(added);
        sequence.ifPresent(number -> commands.replaceAll(step -> step.numbered(number)));
        return commands;
    }

    static Result apply(StoreCalls calls, String sessionId, List<Command<?>> commands) {
        return resultOf(commands, commands.isEmpty() ? List.of() : calls.applyAll(sessionId, commands));
    }

    private static Result resultOf(List<Command<?>> commands, List<Object> results) {
        Map<String, StartResult> starts = new LinkedHashMap<>();
        Map<String, StopResult> stops = new LinkedHashMap<>();
        for (int i = 0; i < commands.size(); i++) {
            String timer = commands.get(i).timer().name();
            if (results.get(i) instanceof StartResult started) {
                starts.put(timer, started);
            } else if (results.get(i) instanceof StopResult stopped) {
                stops.put(timer, stopped);
            }
        }
        return new Result(Collections.unmodifiableMap(starts), Collections.unmodifiableMap(stops));
    }
}
