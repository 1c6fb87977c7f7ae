package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerStore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** What the parts of one engine share. */
record EngineContext(
        TimerStore store, EngineSettings settings, EngineObserver observer, ReentrantLock lock, Alarm alarm) {

    long now() {
        return settings.nanoTime().getAsLong();
    }

    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
