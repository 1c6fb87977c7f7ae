package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** One declared timer, without blocking. */
final class AsyncStoreTimer implements AsyncSessionTimer {

    private final TimerCommands commands;
    private final StoreCalls calls;

    AsyncStoreTimer(TimerCommands commands, StoreCalls calls) {
        this.commands = commands;
        this.calls = calls;
    }

    @Override
    public CompletionStage<StartResult> start(String sessionId) {
        return calls.applyAsync(sessionId, commands.start());
    }

    @Override
    public CompletionStage<StartResult> start(String sessionId, Duration timeout) {
        return calls.applyAsync(sessionId, commands.start(timeout));
    }

    @Override
    public CompletionStage<StartResult> start(String sessionId, StartOptions options) {
        return calls.applyAsync(sessionId, commands.start(options));
    }

    @Override
    public CompletionStage<StopResult> stop(String sessionId) {
        return calls.applyAsync(sessionId, commands.stop());
    }

    @Override
    public CompletionStage<StopResult> stop(String sessionId, long sequence) {
        return calls.applyAsync(sessionId, commands.stop(sequence));
    }

    @Override
    public CompletionStage<Boolean> pause(String sessionId) {
        return calls.applyAsync(sessionId, commands.pause());
    }

    @Override
    public CompletionStage<Boolean> resume(String sessionId) {
        return calls.applyAsync(sessionId, commands.resume());
    }

    @Override
    public CompletionStage<Boolean> reschedule(String sessionId, Duration remaining) {
        return calls.applyAsync(sessionId, commands.reschedule(remaining));
    }

    @Override
    public CompletionStage<Boolean> reschedule(String sessionId, StartOptions changes) {
        return calls.applyAsync(sessionId, commands.reschedule(changes));
    }

    @Override
    public CompletionStage<Boolean> fireNow(String sessionId) {
        return calls.applyAsync(sessionId, commands.fireNow());
    }

    @Override
    public CompletionStage<Optional<TimerStatus>> status(String sessionId) {
        return calls.statusAsync(sessionId, commands.status());
    }

    @Override
    public CompletionStage<Boolean> isCurrent(String sessionId, String eventId) {
        return calls.applyAsync(sessionId, commands.isCurrent(sessionId, eventId));
    }
}
