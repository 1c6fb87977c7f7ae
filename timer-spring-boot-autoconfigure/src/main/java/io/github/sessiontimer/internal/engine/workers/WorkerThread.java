package io.github.sessiontimer.internal.engine.workers;

import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.model.Ending;
import org.jspecify.annotations.Nullable;

/** One thread of the pool. It runs the handler of one {@link Worker} until that ends or waits, and then takes the next. */
final class WorkerThread {

    private final EngineContext context;
    private final Workers workers;
    final Thread thread;

    /** When it last took a worker. Guarded by the engine's lock. */
    long busySince;

    WorkerThread(EngineContext context, Workers workers) {
        this.context = context;
        this.workers = workers;
        this.thread = context.settings().workerThreads().newThread(this::run);
    }

    private void run() {
        Worker worker = takeNext(null, null);
        while (worker != null) {
            worker = takeNext(worker, worker.proceed());
        }
    }

    /** Puts one worker down and takes the next while it holds the lock only once. */
    private @Nullable Worker takeNext(@Nullable Worker last, @Nullable Ending ending) {
        context.lock().lock();
        try {
            if (last != null) {
                if (last.thread == null) {
                    workers.abandonedThreadEnded();
                    return null;
                }
                workers.putDown(last, ending);
            }
            return workers.take(this, last == null);
        } finally {
            context.lock().unlock();
        }
    }
}
