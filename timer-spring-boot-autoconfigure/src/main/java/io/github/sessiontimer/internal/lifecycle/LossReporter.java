package io.github.sessiontimer.internal.lifecycle;

import io.github.sessiontimer.TimersLostEvent;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.store.ShardCalls;
import io.github.sessiontimer.internal.store.TimerStore;
import io.github.sessiontimer.internal.store.loss.Loss;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Logs, counts and publishes a loss of the store's data, once for all the shards that it has struck. */
public final class LossReporter implements SmartLifecycle {

    private static final Log log = LogFactory.getLog(LossReporter.class);

    private static final Duration READY_PAUSE = Duration.ofMillis(100);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);

    private final String namespace;
    private final TimerStore store;
    private final EngineLifecycle lifecycle;
    private final ThreadFactories threadFactories;

    private @Nullable ScheduledThreadPoolExecutor threads;
    private @Nullable Loss unreported;
    private @Nullable Loss unpublished;
    private boolean publishing;

    public LossReporter(
            String namespace, TimerStore store, EngineLifecycle lifecycle, ThreadFactories threadFactories) {
        this.namespace = namespace;
        this.store = store;
        this.lifecycle = lifecycle;
        this.threadFactories = threadFactories;
    }

    private synchronized void notice(Loss loss) {
        if (unreported == null) {
            after(Duration.ZERO, this::report);
        }
        unreported = loss.and(unreported);
    }

    private void report() {
        // A call to each of the other shards brings their losses to light.
        ShardCalls.fewAtATime(store.shards(), store.clock()::read)
                .forEach(call -> call.exceptionally(foundWhenItIsBack -> null).join());
        Loss loss;
        synchronized (this) {
            loss = unreported;
            unreported = null;
        }
        if (loss == null) {
            return;
        }
        log.error(("Redis has lost timers of namespace '%s': %s may be gone. It was flushed, restarted from a snapshot,"
                        + " failed over to a replica that lagged, or evicted keys. New timers work. Rebuild the others on"
                        + " TimersLostEvent, and see \"What survives a failure of Redis\" in docs/redis.md.")
                .formatted(
                        namespace,
                        loss.since().map(time -> "changes after " + time).orElse("all changes")));
        lifecycle.context().getBeanProvider(EngineObserver.class).forEach(EngineObserver::timersLost);
        synchronized (this) {
            unpublished = loss.and(unpublished);
            if (!publishing) {
                publishNext(Duration.ZERO, FIRST_RETRY);
            }
        }
    }

    private synchronized void publishNext(Duration pause, Duration retry) {
        publishing = unpublished != null;
        if (publishing) {
            after(pause, () -> publish(retry));
        }
    }

    private void publish(Duration retry) {
        Optional<Consumer<TimersLostEvent>> listeners = lifecycle.lossListeners();
        Loss loss = listeners.isEmpty() ? null : takeUnpublished();
        if (loss == null) {
            publishNext(READY_PAUSE, retry);
            return;
        }
        try {
            listeners
                    .get()
                    .accept(new TimersLostEvent(
                            lifecycle.context(), loss.since().orElse(null)));
            publishNext(Duration.ZERO, FIRST_RETRY);
        } catch (RuntimeException | Error e) {
            log.error(
                    "A listener of TimersLostEvent has failed. It is published again in " + retry.toSeconds() + " s.",
                    e);
            synchronized (this) {
                unpublished = loss.and(unpublished);
                publishNext(retry, Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY)));
            }
        }
    }

    private synchronized @Nullable Loss takeUnpublished() {
        Loss loss = unpublished;
        unpublished = null;
        return loss;
    }

    private synchronized void after(Duration pause, Runnable task) {
        if (threads != null) {
            var unused = threads.schedule(task, pause.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    @Override
    public void start() {
        synchronized (this) {
            // Two, so that a listener which blocks does not hold up the log and the count of the next loss.
            threads = new ScheduledThreadPoolExecutor(2, threadFactories.losses());
            publishNext(Duration.ZERO, FIRST_RETRY);
            if (unreported != null) {
                after(Duration.ZERO, this::report);
            }
        }
        store.losses().listen(this::notice);
    }

    @Override
    public synchronized void stop() {
        if (threads != null) {
            threads.shutdownNow();
            threads = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return threads != null;
    }
}
