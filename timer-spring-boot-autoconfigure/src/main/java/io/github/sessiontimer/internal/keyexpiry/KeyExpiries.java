package io.github.sessiontimer.internal.keyexpiry;

import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.config.Settings;
import io.github.sessiontimer.internal.config.SetupException;
import io.github.sessiontimer.internal.keyexpiry.ExpirySubscriptions.ProbeResult;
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
 * Listens for the expired keys of all timers with {@code key-expiry}. There is no leader: every instance does all of
 * the work, and the store imports each expiry once.
 *
 * <p>Each second, in a round, it reads Redis's clock and then probes every primary with a beacon. Once all beacons have
 * been heard, and the expiries before them are in the store, its {@link HeardInterval} is extended to the time that it
 * read. The {@link GapDetector} joins the intervals of all instances.
 *
 * <p>It has three threads, however many keys there are: one for the rounds, one for the {@link ExpiryWriter}, and one
 * for gap events.
 */
public final class KeyExpiries {

    /** Where the scripts are on the class path. */
    /** Its marks are named by the timer and a segment's beacon. */
    public static final String LEDGER = "expired";

    static final String LUA = "io/github/sessiontimer/internal/keyexpiry/lua";

    private static final Log log = LogFactory.getLog(KeyExpiries.class);

    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final Duration ROUND_AFTER_FAILURE = Duration.ofMillis(250);

    /**
     * How many rounds in a row must find a problem before it is reported. A single beacon can be missed because it was
     * evicted, or because its slot moved.
     */
    private static final int ROUNDS_TO_BE_SURE = 3;

    private final ExecutorService threads = Executors.newFixedThreadPool(3, daemons());
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Duration commandTimeout;
    private final ExpiryWriter writer;
    private final ExpirySubscriptions subscriptions;
    private final List<GapDetector> gapDetectors;

    private @Nullable HeardInterval heardInterval;
    private ProbeResult lastProbe = new ProbeResult(false, false, false, null);
    private int roundsWithProblem;
    private String lastError = "";

    private KeyExpiries(RedisTimerStore store, Settings settings, EngineLifecycle lifecycle) {
        List<Settings.KeyExpiry> timers = settings.keyExpiries();
        this.commandTimeout = settings.commandTimeout();
        this.writer = new ExpiryWriter(store);
        this.subscriptions = new ExpirySubscriptions(
                store.access(),
                new PrefixMatcher(timers, writer),
                new NotificationSetting(timers.stream().anyMatch(Settings.KeyExpiry::configureRedis)));
        this.gapDetectors = timers.stream()
                .map(timer -> new GapDetector(store.access(), timer.timer(), lifecycle, threads))
                .toList();
    }

    /**
     * Returns once it listens. If Redis cannot be reached, it returns too, and keeps trying in the background.
     *
     * @throws SetupException if Redis sends no notifications, or refuses a command
     */
    public static KeyExpiries start(RedisTimerStore store, Settings settings, EngineLifecycle lifecycle) {
        KeyExpiries expiries = new KeyExpiries(store, settings, lifecycle);
        expiries.connect();
        if (expiries.lastProbe.complete()) {
            // Begins the heard interval before the application goes on. Any gap then ends before the first key that the
            // application sets expires.
            expiries.round();
        }
        expiries.threads.execute(expiries.writer);
        expiries.threads.execute(expiries::run);
        return expiries;
    }

    private void connect() {
        for (int round = 1; round <= ROUNDS_TO_BE_SURE; round++) {
            lastProbe = subscriptions.probe();
            if (lastProbe.problem() == null && !lastProbe.beaconMissed()) {
                return;
            }
        }
        if (lastProbe.problem() != null) {
            subscriptions.close();
            throw lastProbe.problem();
        }
    }

    /**
     * Stores what it has heard, and records up to when it listened. An instance that began before that time then finds
     * no gap.
     */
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
            // stop() has timed out.
        } finally {
            subscriptions.close();
            stopped.countDown();
        }
    }

    private void leave() throws InterruptedException {
        extendHeardInterval(heartbeat(true));
        CountDownLatch stored = new CountDownLatch(1);
        writer.whenStored(stored::countDown);
        stored.await();
        heartbeat(true);
    }

    /** Returns whether this instance hears every primary, and has recorded that in Redis. */
    private boolean round() {
        try {
            boolean hadInterval = heardInterval != null;
            long now = heartbeat(false);
            extendHeardInterval(now);
            return hadInterval && heardInterval != null && lastProbe.complete();
        } catch (RuntimeException e) {
            if (!lastError.equals(e.toString())) {
                lastError = e.toString();
                log.error("Listening for expired keys failed, and goes on.", e);
            }
            return false;
        }
    }

    /** Records the heard interval in Redis. Returns Redis's time, or 0 if Redis cannot be reached. */
    private long heartbeat(boolean leaving) {
        // The end is read before the loss is checked. The writer notes a loss before it moves the end past it, so this
        // order never reports a lost expiry as heard.
        long to = heardInterval == null ? 0 : heardInterval.to;
        if (writer.takeLoss()) {
            heardInterval = null;
        }
        long from = heardInterval != null && lastProbe.complete() ? heardInterval.from : 0;
        long now = 0;
        try {
            for (GapDetector detector : gapDetectors) {
                now = detector.heartbeat(from, to, leaving);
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

    /** Probes every primary. {@code now} must have been read from Redis after the last probe. */
    private void extendHeardInterval(long now) {
        if (heardInterval == null && lastProbe.complete() && now > 0) {
            heardInterval = new HeardInterval(now);
        }
        lastProbe = subscriptions.probe();
        HeardInterval current = lastProbe.uninterrupted() ? heardInterval : null;
        heardInterval = current;
        if (current != null && lastProbe.complete() && now > 0) {
            writer.whenStored(() -> current.to = now);
        }
        SetupException problem = lastProbe.problem();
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
