package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.lifecycle.ThreadFactories;
import io.github.sessiontimer.internal.store.Command;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Carries the application's calls to the store, and their results back to the caller's thread or to a stage. */
public final class StoreCalls implements AutoCloseable {

    private final TimerStore store;
    private final CallObserver observer;
    private final CallbackPool callbacks;

    public StoreCalls(TimerStore store, CallObserver observer, ThreadFactories threads) {
        this.store = store;
        this.observer = observer;
        this.callbacks = new CallbackPool(threads.callbacks());
    }

    /** Returns the threads on which the application's callbacks run. */
    public Executor callbacks() {
        return callbacks::execute;
    }

    TimerStore store() {
        return store;
    }

    /** Applies one command. The store takes lists, so callers pass a list of one, which they can reuse. */
    <R> R apply(String sessionId, List<? extends Command<R>> only) {
        return only.get(0).cast(applyAll(sessionId, only).get(0));
    }

    List<Object> applyAll(String sessionId, List<? extends Command<?>> commands) {
        Limits.checkSessionId(sessionId);
        List<Object> results;
        try {
            results = store.apply(sessionId, commands).join();
        } catch (CompletionException e) {
            commands.forEach(command -> observer.callFailed(command.timer().name()));
            throw withThisStack(e);
        }
        for (int i = 0; i < commands.size(); i++) {
            observe(commands.get(i), results.get(i));
        }
        return results;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the stage.
    <R> CompletionStage<R> applyAsync(String sessionId, List<? extends Command<R>> only) {
        Limits.checkSessionId(sessionId);
        Command<R> command = only.get(0);
        CompletableFuture<List<Object>> call = store.apply(sessionId, only);
        CompletableFuture<R> stage = new CompletableFuture<>();
        if (call.isDone()) {
            complete(stage, command, call);
        } else {
            call.whenComplete((results, failure) -> callbacks.execute(() -> complete(stage, command, call)));
        }
        return stage;
    }

    private <R> void complete(CompletableFuture<R> stage, Command<R> command, CompletableFuture<List<Object>> done) {
        try {
            Object result = done.join().get(0);
            observe(command, result);
            stage.complete(command.cast(result));
        } catch (CompletionException e) {
            observer.callFailed(command.timer().name());
            stage.completeExceptionally(causeOf(e));
        }
    }

    /** Waits for any other call to the store, which ends within the command timeout. */
    <T> T await(TimerDefinition timer, CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            observer.callFailed(timer.name());
            throw withThisStack(e);
        }
    }

    private void observe(Command<?> command, @Nullable Object result) {
        if (result instanceof StartResult started) {
            observer.started(command.timer().name(), started);
        } else if (result instanceof StopResult stopped) {
            observer.stopped(command.timer().name(), stopped);
        }
    }

    /**
     * Returns a new exception with the caller's stack trace. The store's own was made on an I/O thread, and may be
     * shared by a whole batch of calls.
     */
    private static SessionTimerException withThisStack(CompletionException wrapper) {
        Throwable cause = causeOf(wrapper);
        String message = String.valueOf(cause.getMessage());
        return cause instanceof TimerStoreUnavailableException unavailable
                ? new TimerStoreUnavailableException(message, unavailable.mayHaveHappened(), cause)
                : new SessionTimerException(message, cause);
    }

    private static Throwable causeOf(CompletionException wrapper) {
        Throwable cause = wrapper.getCause();
        return cause == null ? wrapper : cause;
    }

    @Override
    public void close() {
        callbacks.close();
    }
}
