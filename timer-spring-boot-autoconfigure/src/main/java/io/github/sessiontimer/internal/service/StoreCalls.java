package io.github.sessiontimer.internal.service;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import io.github.sessiontimer.internal.hours.Calendars;
import io.github.sessiontimer.internal.input.Limits;
import io.github.sessiontimer.internal.lifecycle.ThreadFactories;
import io.github.sessiontimer.internal.model.Command;
import io.github.sessiontimer.internal.model.Progress;
import io.github.sessiontimer.internal.model.Stopped;
import io.github.sessiontimer.internal.model.StoredStatus;
import io.github.sessiontimer.internal.store.Change;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries the application's calls to the store, and their results back to the caller's thread or to a stage. */
public final class StoreCalls implements AutoCloseable {

    private final TimerStore store;
    private final CallObserver observer;
    private final Executor callbacks;
    private final CalendarCalls calendarCalls;

    public StoreCalls(
            TimerStore store,
            CallObserver observer,
            ThreadFactories threads,
            Calendars calendars,
            Duration commandTimeout) {
        this(store, observer, new CallbackPool(threads.callbacks()), calendars, commandTimeout);
    }

    public StoreCalls(
            TimerStore store, CallObserver observer, Executor callbacks, Calendars calendars, Duration commandTimeout) {
        this.store = store;
        this.observer = observer;
        this.callbacks = callbacks;
        this.calendarCalls = new CalendarCalls(store, calendars, commandTimeout);
    }

    /** Returns the threads on which the application's callbacks run. */
    public Executor callbacks() {
        return callbacks;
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
            results = calendarCalls.apply(Change.of(sessionId, commands));
        } catch (CompletionException e) {
            commands.forEach(command -> observer.callFailed(command.timer().name()));
            throw withThisStack(e);
        }
        for (int i = 0; i < commands.size(); i++) {
            observe(commands.get(i), results.get(i));
        }
        return results;
    }

    Optional<TimerStatus> status(String sessionId, List<Command.Status> only) {
        return apply(sessionId, only).map(calendarCalls::resolve);
    }

    /** Sends commands that are no call of the application. The future may end on a thread of the store. */
    CompletableFuture<List<Object>> send(String sessionId, List<? extends Command<?>> commands) {
        return calendarCalls.applyAsync(Change.of(sessionId, commands));
    }

    /** Refuses commands that name unknown business hours, for a caller that applies them only later. */
    void checkHours(List<? extends Command<?>> commands) {
        calendarCalls.checkHours(commands);
    }

    <R> CompletionStage<R> applyAsync(String sessionId, List<? extends Command<R>> only) {
        return applyAllAsync(sessionId, only, results -> only.get(0).cast(results.get(0)));
    }

    <R> CompletionStage<R> applyAllAsync(
            String sessionId, List<? extends Command<?>> commands, Function<List<Object>, R> outcome) {
        Limits.checkSessionId(sessionId);
        return stageOf(commands, calendarCalls.applyAsync(Change.of(sessionId, commands)), results -> {
            for (int i = 0; i < commands.size(); i++) {
                observe(commands.get(i), results.get(i));
            }
            return outcome.apply(results);
        });
    }

    CompletionStage<Optional<TimerStatus>> statusAsync(String sessionId, List<Command.Status> only) {
        Limits.checkSessionId(sessionId);
        CompletableFuture<Optional<TimerStatus>> call = calendarCalls
                .applyAsync(Change.of(sessionId, only))
                .thenCompose(results -> only.get(0)
                        .cast(results.get(0))
                        .map(stored -> calendarCalls.resolveAsync(stored).thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())));
        return stageOf(only, call, Function.identity());
    }

    /** Returns a stage that ends as the call does, but never on a thread of the store. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes reach the stage.
    private <T, R> CompletionStage<R> stageOf(
            List<? extends Command<?>> commands, CompletableFuture<T> call, Function<T, R> outcome) {
        CompletableFuture<R> stage = new CompletableFuture<>();
        Runnable complete = () -> {
            try {
                stage.complete(outcome.apply(call.join()));
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof IllegalArgumentException)) {
                    commands.forEach(
                            command -> observer.callFailed(command.timer().name()));
                }
                stage.completeExceptionally(causeOf(e));
            }
        };
        if (call.isDone()) {
            complete.run();
        } else {
            call.whenComplete((results, failure) -> callbacks.execute(complete));
        }
        return stage;
    }

    /** Returns the commands, with each stop measured that may end a timer which counts its time. */
    List<Command<?>> measured(List<Command<?>> commands) {
        List<Command<?>> all = new ArrayList<>(commands);
        all.replaceAll(command -> command instanceof Command.Stop stop && calendarCalls.mayCountUsed(stop.timer())
                ? new Command.MeasuredStop(stop)
                : command);
        return all;
    }

    /** May wait for a resolver. */
    Optional<Duration> usedOf(Progress progress) {
        return calendarCalls.usedOf(progress);
    }

    TimerStatus resolve(StoredStatus stored) {
        return calendarCalls.resolve(stored);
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
        } else if (result instanceof Stopped stopped) {
            observer.stopped(command.timer().name(), stopped.result());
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
        if (callbacks instanceof CallbackPool own) {
            own.close();
        }
    }
}
