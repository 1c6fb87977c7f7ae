package io.github.sessiontimer.internal.move;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.github.sessiontimer.internal.store.redis.RedisAccess;
import io.github.sessiontimer.internal.store.redis.shard.LayoutHook;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Move} on a thread of its own when the store finds a layout that this instance is to move from. */
public final class Mover implements LayoutHook {

    private static final Log log = LogFactory.getLog(Mover.class);

    /** For so long after a refusal, calls get that refusal and begin no new attempt. */
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(2);

    private final RedisAccess redis;
    private final MoveSettings settings;
    private final String name = UUID.randomUUID().toString();
    private @Nullable CompletableFuture<Boolean> attempt;
    private volatile long nextAttemptAt = System.nanoTime();

    public Mover(RedisAccess redis, MoveSettings settings) {
        this.redis = redis;
        this.settings = settings;
    }

    @Override
    public CompletableFuture<?> found(String layout) {
        Route route = Route.from(layout, settings);
        if (route == null) {
            return completedFuture(false);
        }
        // The caller gets the reason, rather than running into its own timeout.
        return attempt(route)
                .copy()
                .completeOnTimeout(false, settings.commandTimeout().toNanos() / 2, TimeUnit.NANOSECONDS)
                .thenAccept(done -> {
                    if (!done) {
                        throw new TimerStoreUnavailableException(
                                "The timers of namespace '%s' have yet to be moved %s. The log shows the progress."
                                        .formatted(settings.namespace(), route),
                                false,
                                null);
                    }
                });
    }

    /**
     * Waits for the move, if one has begun, and returns whether it has succeeded. If Redis has gone away, that is no
     * error: the move goes on when the store reaches it again.
     *
     * @throws SessionTimerException if the move was refused
     */
    public boolean await() {
        CompletableFuture<Boolean> latest;
        synchronized (this) {
            latest = attempt;
        }
        try {
            return latest != null && latest.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof TimerStoreUnavailableException) {
                return false;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private synchronized CompletableFuture<Boolean> attempt(Route route) {
        if (attempt == null || (attempt.isDone() && System.nanoTime() - nextAttemptAt >= 0)) {
            attempt = CompletableFuture.supplyAsync(() -> run(route), task -> {
                Thread thread = new Thread(task, "session-timer-mover");
                thread.setDaemon(true);
                thread.start();
            });
        }
        return attempt;
    }

    private boolean run(Route route) {
        try {
            new Move(new MoveCalls(redis, settings.namespace(), route, name), settings).run();
            return true;
        } catch (TimerStoreUnavailableException e) {
            log.warn("The move of namespace '%s' goes on when Redis is back. %s"
                    .formatted(settings.namespace(), e.getMessage()));
            throw e;
        } catch (SessionTimerException e) {
            log.error(e.getMessage());
            nextAttemptAt = System.nanoTime() + PAUSE_AFTER_REFUSAL.toNanos();
            throw e;
        }
    }
}
