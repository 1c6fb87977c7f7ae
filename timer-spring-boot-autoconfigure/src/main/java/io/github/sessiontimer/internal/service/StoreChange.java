package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.transaction.Commits;
import io.github.sessiontimer.internal.transaction.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Checks each step as it is added, so that bad input throws inside the caller's transaction, not after it. */
final class StoreChange implements SessionChange {

    private static final int MAX_STEPS = 100;

    private final String sessionId;
    private final Function<String, TimerCommands> timers;
    private final List<Command<?>> everyStop;
    private final KnownTimers known;
    private final StoreCalls calls;
    private final Outbox outbox;
    private final Commits commits;
    private final List<Command<?>> added = new ArrayList<>(4);
    private int steps;
    private boolean stopsAll;
    private OptionalLong sequence = OptionalLong.empty();

    StoreChange(
            String sessionId,
            Function<String, TimerCommands> timers,
            List<Command<?>> everyStop,
            KnownTimers known,
            StoreCalls calls,
            Outbox outbox,
            Commits commits) {
        this.sessionId = sessionId;
        this.timers = timers;
        this.everyStop = everyStop;
        this.known = known;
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
        stopsAll = true;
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
        return snapshot().apply();
    }

    @Override
    public CompletionStage<Result> applyAsync() {
        return snapshot().applyAsync();
    }

    @Override
    public void applyAfterCommit() {
        ReadyChange ready = snapshot();
        calls.checkHours(ready.commands());
        commits.runAfter(ready::apply);
    }

    @Override
    public void applyInTransaction() {
        List<Command<?>> commands = snapshot().commands();
        calls.checkHours(commands);
        outbox.add(sessionId, commands);
    }

    private ReadyChange snapshot() {
        List<Command<?>> commands = new ArrayList<>(added);
        sequence.ifPresent(number -> commands.replaceAll(step -> step.numbered(number)));
        return new ReadyChange(calls, sessionId, commands, stopsAll ? known : null, sequence);
    }
}
