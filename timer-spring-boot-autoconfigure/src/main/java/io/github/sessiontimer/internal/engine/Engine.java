package io.github.sessiontimer.internal.engine;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.internal.definition.WatchedTimer;
import io.github.sessiontimer.internal.engine.host.EngineObserver;
import io.github.sessiontimer.internal.engine.host.EngineSettings;
import io.github.sessiontimer.internal.engine.host.TimeoutHandler;
import io.github.sessiontimer.internal.engine.log.FailureLog;
import io.github.sessiontimer.internal.engine.log.SummarizingLog;
import io.github.sessiontimer.internal.engine.polling.CalendarLookups;
import io.github.sessiontimer.internal.engine.polling.DeadLetterNotices;
import io.github.sessiontimer.internal.engine.polling.PollReplies;
import io.github.sessiontimer.internal.engine.polling.Poller;
import io.github.sessiontimer.internal.engine.polling.ShardLooks;
import io.github.sessiontimer.internal.engine.state.Alarm;
import io.github.sessiontimer.internal.engine.state.EngineContext;
import io.github.sessiontimer.internal.engine.state.PollSchedule;
import io.github.sessiontimer.internal.engine.state.TimerQueue;
import io.github.sessiontimer.internal.engine.state.TimerShard;
import io.github.sessiontimer.internal.engine.workers.LeaseKeeper;
import io.github.sessiontimer.internal.engine.workers.WaitingDeliveries;
import io.github.sessiontimer.internal.engine.workers.Workers;
import io.github.sessiontimer.internal.store.TimerStore;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one instance's share of the timeouts.
 *
 * <p>The poller's thread runs in turns. In each, the {@link LeaseKeeper} renews what the instance holds, {@link
 * ShardLooks} asks the store for the next deadlines, and the {@link Poller} claims what is due. They only begin calls to
 * the store and never wait for them, so a shard that hangs holds up no other. Replies are taken in on the store's
 * threads, and {@link Workers} run the handlers. One lock guards the state of all these parts. It is never held during
 * a call to the store or to a handler.
 */
public final class Engine {

    /** How long a stop waits for the last settlements, and for handlers that it has interrupted. */
    private static final long FINAL_SETTLE_WAIT = TimeUnit.SECONDS.toNanos(2);

    /** How often a stop, or virtual time, checks whether its wait is over. */
    private static final long WAIT_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    /** A turn takes microseconds. One that takes longer than this makes every timeout late. */
    private static final long SLOW_TURN = TimeUnit.MILLISECONDS.toNanos(500);

    private final EngineContext context;
    private final Map<String, TimerQueue> queuesByTimer = new LinkedHashMap<>();
    private final WaitingDeliveries waiting;
    private final SummarizingLog log;
    private final Workers workers;
    private final ShardLooks looks;
    private final Poller poller;
    private final LeaseKeeper leaseKeeper;
    private final DeadLetterNotices notices;
    private final CalendarLookups calendarLookups;
    private final boolean listens;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();

    private volatile long lastTurnAt;
    private volatile long lastQuickTurnAt;
    private volatile boolean started;
    private volatile @Nullable Long graceEndsAt;
    private @Nullable Long settlingEndsAt;

    public Engine(
            TimerStore store,
            EngineSettings settings,
            List<WatchedTimer> timers,
            TimeoutHandler handler,
            List<Consumer<DeadLetter>> deadLetterListeners,
            EngineObserver observer) {
        Alarm alarm = new Alarm();
        this.log = new SummarizingLog(settings.nanoTime());
        FailureLog failures = new FailureLog(log, settings.logContext(), settings.onFailure());
        this.context = new EngineContext(
                store, settings, observer, failures, new ReentrantLock(), alarm, new PollSchedule(alarm));
        long listenedTo = timers.stream().filter(t -> !t.stages().isEmpty()).count();
        for (WatchedTimer watched : timers) {
            queuesByTimer.put(
                    watched.timer().name(),
                    new TimerQueue(watched, settings.workers(), listenedTo > 1, store.shards(), context.now()));
        }
        this.listens = listenedTo > 0;
        this.waiting = new WaitingDeliveries(settings.workers());
        this.workers = new Workers(context, waiting, handler);
        this.looks = new ShardLooks(context, queuesByTimer);
        this.notices = new DeadLetterNotices(context, deadLetterListeners);
        this.calendarLookups = new CalendarLookups(context);
        PollReplies replies = new PollReplies(context, workers, waiting, looks, notices, calendarLookups);
        store.onBurialByCall(replies::reportBurial);
        this.poller = new Poller(context, workers, waiting, replies);
        this.leaseKeeper = new LeaseKeeper(context, workers, waiting);
        this.lastTurnAt = context.now();
        this.lastQuickTurnAt = lastTurnAt;
    }

    /** Begins to claim. While it has listeners, the poller's thread keeps the JVM alive, as a web server's would. */
    public void start() {
        started = true;
        listenForHints();
        Thread thread = new Thread(this::run, "session-timer-poller");
        thread.setDaemon(!listens);
        thread.start();
    }

    /**
     * Instead of {@link #start()}, for a caller that lends its own thread. It calls {@link #runHandler()} and {@link
     * #step()} soon after each time that {@code wake} has run, and when a step says so.
     */
    public void startWithoutThreads(Runnable wake) {
        started = true;
        context.alarm().ringAt(wake);
        context.locked(workers::makeNoThreads);
        listenForHints();
    }

    /** Runs the next handler on the calling thread, until it ends or waits. Returns false if there is none. */
    public boolean runHandler() {
        return workers.runOne();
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
            notices.close();
            log.summarize();
            stopped.complete(null);
        }
        context.alarm().ring();
        return stopped;
    }

    /** Returns the time since the poller's last turn. An outage of the store does not stop its turns. */
    public Duration pollAge() {
        return Duration.ofNanos(context.now() - lastTurnAt);
    }

    /** Returns the longest time for which one of the timer's shards has answered neither a poll nor a look. */
    public Duration pollAge(String timer) {
        List<TimerShard> shards = Objects.requireNonNull(queuesByTimer.get(timer), timer).shards;
        long now = context.now();
        return Duration.ofNanos(context.locked(() -> shards.stream()
                .mapToLong(timerShard -> Math.max(0, now - timerShard.answeredAt))
                .max()
                .orElse(0)));
    }

    /** Returns how many workers are in the timer's handlers, for each group that holds any. */
    public Map<String, Integer> workersByGroup(String timer) {
        TimerQueue queue = Objects.requireNonNull(queuesByTimer.get(timer), timer);
        return context.locked(() -> queue.groups.values().stream()
                .filter(group -> group.running > 0)
                .collect(Collectors.toMap(group -> group.name, group -> group.running)));
    }

    /**
     * Returns for how long the poller has been failing at its job by its own fault: all its turns have been slow, or it
     * has left timeouts unclaimed while the store answered and workers were free.
     */
    public Duration behindFor() {
        long neglect = 0;
        // Without the lock, since a health check has to answer even if a stuck thread holds that.
        for (TimerQueue queue : queuesByTimer.values()) {
            for (TimerShard timerShard : queue.shards) {
                neglect = Math.max(neglect, timerShard.neglectedFor);
            }
        }
        return Duration.ofNanos(Math.max(neglect, context.now() - lastQuickTurnAt));
    }

    /**
     * For virtual time, instead of {@link #start()}: runs the poller on the calling thread until all that is due has
     * been handled and settled.
     *
     * @return the time until something else may fall due
     */
    public Optional<Duration> runUntilIdle() {
        listenForHints();
        looks.missedHints();
        // All that is due must be known before the first claim, or priorities would depend on which shard answers
        // first.
        for (looks.turn(context.now()); !context.locked(looks::isIdle); looks.turn(context.now())) {
            context.alarm().sleep(WAIT_CHECK_INTERVAL);
        }
        for (turn(); !context.locked(this::isIdle); turn()) {
            context.alarm().sleep(WAIT_CHECK_INTERVAL);
        }
        long untilDue = context.locked(() -> context.schedule().untilNextDue(context.now()));
        return untilDue == Long.MAX_VALUE ? Optional.empty() : Optional.of(Duration.ofNanos(Math.max(0, untilDue)));
    }

    private boolean isIdle() {
        // Asked first, as a listener of dead letters may start a timer that is due at once.
        if (!notices.isIdle()) {
            return false;
        }
        PollSchedule schedule = context.schedule();
        schedule.advanceTo(context.now());
        return workers.running().isEmpty()
                && waiting.isEmpty()
                && calendarLookups.isIdle()
                && looks.isIdle()
                && schedule.isQuiet()
                && (!schedule.waitsForRoom(context.now()) || workers.size() == 0);
    }

    private void listenForHints() {
        if (listens) {
            context.store().listen(looks);
        }
    }

    private void run() {
        try {
            while (!stopped.isDone()) {
                context.alarm().sleep(step());
            }
        } finally {
            stopped.complete(null);
        }
    }

    /** Gives the poller one turn, or takes a stop further. Returns the nanoseconds until the next step is needed. */
    public long step() {
        Long graceEnd = graceEndsAt;
        if (graceEnd == null) {
            return turn();
        }
        if (settlingEndsAt == null && isOver(graceEnd, () -> workers.running().isEmpty())) {
            context.locked(workers::interruptAll);
            settlingEndsAt = context.now() + FINAL_SETTLE_WAIT;
        }
        if (settlingEndsAt != null && isOver(settlingEndsAt, this::isSettled)) {
            notices.close();
            log.summarize();
            stopped.complete(null);
            return 0;
        }
        return Math.min(turn(), WAIT_CHECK_INTERVAL);
    }

    private boolean isOver(long deadline, Supplier<Boolean> done) {
        return context.locked(done) || deadline - context.now() <= 0;
    }

    private boolean isSettled() {
        return workers.running().isEmpty()
                && context.schedule().isSettled()
                && calendarLookups.isIdle()
                && notices.isIdle();
    }

    /** Returns how many nanoseconds the calling thread may sleep. */
    private long turn() {
        try {
            long began = context.now();
            long sleep = leaseKeeper.turn(began);
            sleep = Math.min(sleep, looks.turn(began));
            sleep = Math.min(sleep, poller.turn(began));
            sleep = Math.min(sleep, log.turn(began));
            long took = context.now() - began;
            lastTurnAt = began;
            if (took < SLOW_TURN) {
                lastQuickTurnAt = began;
            }
            return sleep - took;
        } catch (RuntimeException | Error e) {
            context.failures().pollerFailed(e);
            return context.settings().pollInterval().toNanos();
        }
    }
}
