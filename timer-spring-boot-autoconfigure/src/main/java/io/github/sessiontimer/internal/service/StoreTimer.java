package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.AsyncSessionTimer;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.time.Duration;
import java.util.Optional;

/** One declared timer. */
class StoreTimer implements SessionTimer {

    private final TimerCommands commands;
    private final StoreCalls calls;
    private final AsyncSessionTimer async;

    StoreTimer(TimerCommands commands, StoreCalls calls) {
        this.commands = commands;
        this.calls = calls;
        this.async = new AsyncStoreTimer(commands, calls);
    }

    TimerCommands commands() {
        return commands;
    }

    @Override
    public StartResult start(String sessionId) {
        return calls.apply(sessionId, commands.start());
    }

    @Override
    public StartResult start(String sessionId, Duration timeout) {
        return calls.apply(sessionId, commands.start(timeout));
    }

    @Override
    public StartResult start(String sessionId, StartOptions options) {
        return calls.apply(sessionId, commands.start(options));
    }

    @Override
    public StopResult stop(String sessionId) {
        return calls.apply(sessionId, commands.stop());
    }

    @Override
    public StopResult stop(String sessionId, long sequence) {
        return calls.apply(sessionId, commands.stop(sequence));
    }

    @Override
    public boolean pause(String sessionId) {
        return calls.apply(sessionId, commands.pause());
    }

    @Override
    public boolean resume(String sessionId) {
        return calls.apply(sessionId, commands.resume());
    }

    @Override
    public boolean reschedule(String sessionId, Duration remaining) {
        return calls.apply(sessionId, commands.reschedule(remaining));
    }

    @Override
    public boolean reschedule(String sessionId, StartOptions changes) {
        return calls.apply(sessionId, commands.reschedule(changes));
    }

    @Override
    public boolean fireNow(String sessionId) {
        return calls.apply(sessionId, commands.fireNow());
    }

    @Override
    public Optional<TimerStatus> status(String sessionId) {
        return calls.status(sessionId, commands.status());
    }

    @Override
    public boolean isCurrent(String sessionId, String eventId) {
        return calls.apply(sessionId, commands.isCurrent(sessionId, eventId));
    }

    @Override
    public long count() {
        return calls.await(commands.timer(), calls.store().counts(commands.timer()))
                .pending();
    }

    @Override
    public AsyncSessionTimer async() {
        return async;
    }
}
