package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.keyexpiry.ExpirySubscriptions.Round;
import io.github.sessiontimer.internal.lifecycle.EngineLifecycle;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Listens for the expired keys of all timers with {@code key-expiry}. Every instance does all of the work, with no
 * leader, and the store takes each expiry in once.
 *
 * <p>Each second it reads Redis's clock, and then probes every primary. When all beacons have been heard, and what came
 * before them is in the store, its {@link Coverage} reaches that time. The {@link Watermark} joins the coverage of all
 * instances. Three threads serve any number of keys: for these rounds, for the {@link Forwarder}, and for gap events.
 */
public final class KeyExpiries {

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration ROUND_AFTER_FAILURE = Duration.ofMillis(250);

    /** One beacon can go unheard for being evicted, or for a slot that moves. */
    private static final int ROUNDS_TO_BE_SURE = 3;

    private final ExecutorService threads = Executors.newFixedThreadPool(3, daemons());
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Duration commandTimeout;
    private final Forwarder forwarder;
    private final ExpirySubscriptions listeners;
    private final List<Watermark> watermarks;

    private @Nullable Coverage coverage;
    private Round last = new Round(false, false, false, null);
    private int roundsWithProblem;
    private String lastError = "";

    private KeyExpiries(RedisTimerStore store, Settings settings, EngineLifecycle lifecycle) {
        List<Settings.KeyExpiry> timers = settings.keyExpiries();
        this.commandTimeout = settings.commandTimeout();
        this.forwarder = new Forwarder(store);
        this.listeners = new ExpirySubscriptions(
                store.access(),
                new Prefixes(timers, forwarder),
                new NotificationSetting(timers.stream().anyMatch(Settings.KeyExpiry::configureRedis)));
        this.watermarks = timers.stream()
                .map(timer -> new Watermark(store.access(), timer.timer().name(), lifecycle, threads))
                .toList();
    }

    /**
     * Returns once it listens, or has found that Redis is away and goes on trying.
     *
     * @throws SetupException if Redis sends no notifications, or refuses a command
     */
    public static KeyExpiries start(RedisTimerStore store, Settings settings, EngineLifecycle lifecycle) {
        KeyExpiries expiries = new KeyExpiries(store, settings, lifecycle);
        expiries.connect();
        if (expiries.last.complete()) {
            // Begins the coverage before the application goes on, so that a gap ends before its first key expires.
            expiries.round();
        }
        expiries.threads.execute(expiries.forwarder);
        expiries.threads.execute(expiries::run);
        return expiries;
    }

    private void connect() {
        for (int round = 1; round <= ROUNDS_TO_BE_SURE; round++) {
            last = listeners.probe();
            if (last.problem() == null && !last.deaf()) {
                return;
            }
        }
        if (last.problem() != null) {
            listeners.close();
            throw last.problem();
        }
    }

    /** Stores what it has heard and says how far that goes, so that an instance that overlaps with it sees no gap. */
    public void stop() {
        stopping.countDown();
        try {
            if (!stopped.await(3 * commandTimeout.toMillis(), TimeUnit.MILLISECONDS)) {
                log.warn("Stopping before all expired keys are stored. What no other instance has heard is a gap.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }

    private void run() {
        try {
            Duration pause = Duration.ZERO;
            while (!stopping.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                pause = round() ? ROUND : ROUND_AFTER_FAILURE;
            }
            leave();
        } catch (InterruptedException e) {
            // The stop has stopped waiting.
        } finally {
            listeners.close();
            stopped.countDown();
        }
    }

    private void leave() throws InterruptedException {
        extendCoverage(beat(true));
        CountDownLatch stored = new CountDownLatch(1);
        forwarder.whenStored(stored::countDown);
        stored.await();
        beat(true);
    }

    /** Returns whether this instance hears every primary, and has said so. */
    private boolean round() {
        try {
            boolean covering = coverage != null;
            long now = beat(false);
            extendCoverage(now);
            return covering && coverage != null && last.complete();
        } catch (RuntimeException e) {
            if (!lastError.equals(e.toString())) {
                lastError = e.toString();
                log.error("Listening for expired keys failed, and goes on.", e);
            }
            return false;
        }
    }

    /** Returns Redis's time, or 0 if it cannot be reached. */
    private long beat(boolean leaving) {
        // Read first: a loss is noted before any time after it counts as covered.
        long to = coverage == null ? 0 : coverage.to;
        if (forwarder.takeLoss()) {
            coverage = null;
        }
        long from = coverage != null && last.complete() ? coverage.from : 0;
        long now = 0;
        try {
            for (Watermark watermark : watermarks) {
                now = watermark.beat(from, to, leaving);
            }
            return now;
        } catch (CompletionException e) {
            // The store logs an outage itself.
            if (e.getCause() instanceof TimerStoreUnavailableException) {
                return 0;
            }
            throw e;
        }
    }

    /** {@code now} has been read from Redis since the last probe. */
    private void extendCoverage(long now) {
        if (coverage == null && last.complete() && now > 0) {
            coverage = new Coverage(now);
        }
        last = listeners.probe();
        Coverage current = last.unbroken() ? coverage : null;
        coverage = current;
        if (current != null && last.complete() && now > 0) {
            forwarder.whenStored(() -> current.to = now);
        }
        SetupException problem = last.problem();
        roundsWithProblem = problem == null ? 0 : roundsWithProblem + 1;
        if (problem != null && roundsWithProblem == ROUNDS_TO_BE_SURE) {
            log.error(problem.getMessage());
        }
    }

    private static ThreadFactory daemons() {
        CustomizableThreadFactory factory = new CustomizableThreadFactory("session-timer-key-expiry-");
        factory.setDaemon(true);
        return factory;
    }
}
