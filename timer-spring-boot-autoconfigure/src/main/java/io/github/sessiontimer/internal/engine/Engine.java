package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one instance's share of the timeouts.
 *
 * <p>One thread turns {@link Poller} and {@link LeaseKeeper}, which only begin calls to the store and never wait for
 * them, so one shard that hangs holds up no other. Replies are taken in on the store's threads, and {@link Workers} run
 * the handlers. One lock guards the state of all three, and is never held during a call to the store or to a handler.
 */
public final class Engine {

    private static final Log log = LogFactory.getLog(Engine.class);

    /** How long a stop waits for the last acknowledgements, and for handlers that it has interrupted. */
    private static final long LAST_WORDS = TimeUnit.SECONDS.toNanos(2);

    private static final long STOP_CHECK = TimeUnit.MILLISECONDS.toNanos(10);

    private final EngineContext context;
    private final Workers workers;
    private final Poller poller;
    private final LeaseKeeper keeper;
    private final boolean listens;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private volatile long turnedAt;
    private volatile boolean started;
    private volatile @Nullable Long graceEndsAt;

    public Engine(
            TimerStore store,
            EngineSettings settings,
            List<Subscription> subscriptions,
            TimeoutHandler handler,
            EngineObserver observer) {
        this.context = new EngineContext(store, settings, observer, new ReentrantLock(), new Alarm());
        List<TimerQueue> queues = subscriptions.stream()
                .sorted(Comparator.comparingInt((Subscription s) -> s.timer().priority())
                        .reversed())
                .map(subscription -> new TimerQueue(subscription, store.shards(), context.now()))
                .toList();
        this.workers = new Workers(context, queues, handler);
        this.poller = new Poller(context, queues, workers);
        this.keeper = new LeaseKeeper(context, queues, workers);
        this.listens = subscriptions.stream().anyMatch(s -> !s.stages().isEmpty());
        this.turnedAt = context.now();
    }

    /** Begins to claim. While it has listeners, the poller's thread keeps the JVM alive, as a web server's would. */
    public void start() {
        started = true;
        listen();
        Thread thread = new Thread(this::run, "session-timer-poller");
        thread.setDaemon(!listens);
        thread.start();
    }

    /**
     * Stops claiming at once, and hands back what has not begun. Leases are renewed until the running handlers have
     * ended, or until the grace has passed and they are interrupted. An engine cannot be started again.
     */
    public CompletableFuture<Void> stop(Duration grace) {
        context.locked(() -> {
            workers.close();
            if (graceEndsAt == null) {
                graceEndsAt = context.now() + grace.toNanos();
            }
        });
        if (!started) {
            stopped.complete(null);
        }
        context.alarm().ring();
        return stopped;
    }

    /** Returns the time since the poller's loop last turned. An outage of the store does not stop it. */
    public Duration pollAge() {
        return Duration.ofNanos(context.now() - turnedAt);
    }

    /** Returns the time since the timer's stalest shard last answered a poll. */
    public Duration pollAge(String timer) {
        return Duration.ofNanos(poller.silenceOf(timer));
    }

    /**
     * For virtual time, instead of {@link #start()}: turns the poller on the calling thread until all that is due has
     * been handled and settled.
     *
     * @return the time until something else falls due
     */
    public Optional<Duration> runUntilIdle() {
        listen();
        poller.missedHints();
        while (true) {
            step();
            if (context.locked(poller::isIdle)) {
                return context.locked(poller::untilDue);
            }
            context.alarm().sleep(STOP_CHECK);
        }
    }

    private void listen() {
        if (listens) {
            context.store().listen(poller);
        }
    }

    private void run() {
        try {
            Long graceEnd = graceEndsAt;
            for (; graceEnd == null; graceEnd = graceEndsAt) {
                context.alarm().sleep(step());
            }
            turnUntil(graceEnd, () -> workers.running().isEmpty());
            context.locked(workers::interruptAll);
            turnUntil(context.now() + LAST_WORDS, () -> workers.running().isEmpty() && poller.isSettled());
        } finally {
            stopped.complete(null);
        }
    }

    private void turnUntil(long deadline, Supplier<Boolean> done) {
        while (!context.locked(done) && deadline - context.now() > 0) {
            context.alarm().sleep(Math.min(step(), STOP_CHECK));
        }
    }

    /** Returns how many nanoseconds the calling thread may sleep. */
    private long step() {
        try {
            long now = context.now();
            long sleep = Math.min(keeper.step(now), poller.step(now));
            turnedAt = now;
            return sleep - (context.now() - now);
        } catch (RuntimeException | Error e) {
            log.error("The poller failed, and goes on.", e);
            return context.settings().pollInterval().toNanos();
        }
    }
}
