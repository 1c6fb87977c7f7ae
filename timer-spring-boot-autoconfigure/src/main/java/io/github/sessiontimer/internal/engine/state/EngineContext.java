package io.github.sessiontimer.internal.engine.state;

import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.EngineSettings;
import io.github.sessiontimer.internal.engine.log.FailureLog;
import io.github.sessiontimer.internal.store.TimerStore;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What the parts of one engine share. */
public record EngineContext(
        TimerStore store,
        EngineSettings settings,
        EngineObserver observer,
        FailureLog failures,
        ReentrantLock lock,
        Alarm alarm,
        PollSchedule schedule) {

    public long now() {
        return settings.nanoTime().getAsLong();
    }

    /** Begins a call to the store. When it ends, one of the two callbacks runs, and then the poller gets a turn. */
    public <T> void callStore(
            Supplier<CompletableFuture<T>> call, Consumer<T> onAnswer, Consumer<Throwable> onFailure) {
        CompletableFuture<T> answer;
        try {
            answer = call.get();
        } catch (RuntimeException | Error e) {
            answer = CompletableFuture.failedFuture(e);
        }
        var unused = answer.whenComplete((value, failure) -> {
            try {
                if (failure == null) {
                    onAnswer.accept(value);
                } else {
                    Throwable cause = failure.getCause();
                    onFailure.accept(failure instanceof CompletionException && cause != null ? cause : failure);
                }
            } catch (RuntimeException | Error e) {
                failures.pollerFailed(e);
            } finally {
                alarm.ring();
            }
        });
    }

    public void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    public <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
