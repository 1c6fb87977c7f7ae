package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.api.StatefulConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Owns the {@link Clients} through which every connection is opened.
 *
 * <p>While the application context is stopped, it keeps no socket or event loop open, as a checkpoint of the JVM
 * requires. A call that comes in that time gets new clients, which are closed as soon as they are idle again.
 */
public final class Connector implements AutoCloseable {

    /** Longer than any pause between the steps of one call. */
    private static final long IDLE_AFTER = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long IDLE_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    private final ClientSettings settings;
    private final List<Runnable> heldUntilStart = new ArrayList<>();

    private @Nullable Clients clients;
    private long usedAt;
    private volatile boolean stopped;
    private boolean closed;

    public Connector(RedisEndpoint endpoint, Duration timeout) {
        this.settings = new ClientSettings(endpoint, timeout);
    }

    /** Returns the clients for a command that is about to be sent, or null once this is closed. */
    synchronized @Nullable Clients use() {
        usedAt = System.nanoTime();
        if (clients == null && !closed) {
            clients = new Clients(settings);
            if (stopped) {
                var unused = closeWhenIdle(clients);
            }
        }
        return clients;
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Runs background work that would open a connection: at once, or at the next start if this is stopped. */
    public void whenStarted(Runnable work) {
        synchronized (this) {
            if (stopped) {
                heldUntilStart.add(work);
                return;
            }
        }
        work.run();
    }

    public void start() {
        List<Runnable> held;
        synchronized (this) {
            stopped = false;
            held = List.copyOf(heldUntilStart);
            heldUntilStart.clear();
        }
        held.forEach(Runnable::run);
    }

    /** Closes everything once the calls under way have ended, and waits for that for up to twice their timeout. */
    public void stop() {
        Thread closer;
        synchronized (this) {
            stopped = true;
            if (clients == null) {
                return;
            }
            closer = closeWhenIdle(clients);
        }
        try {
            TimeUnit.NANOSECONDS.timedJoin(
                    closer, IDLE_AFTER + 2 * settings.timeout().toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Closing blocks, so it takes a thread. That ends early if these clients are to stay, or have gone already. */
    private Thread closeWhenIdle(Clients open) {
        Thread closer = new Thread(
                () -> {
                    while (isUnwanted(open)) {
                        if (giveUpIfIdle(open)) {
                            open.close();
                            return;
                        }
                        LockSupport.parkNanos(IDLE_CHECK_INTERVAL);
                    }
                },
                "session-timer-disconnect");
        closer.setDaemon(true);
        closer.start();
        return closer;
    }

    private synchronized boolean isUnwanted(Clients open) {
        return stopped && clients == open;
    }

    private synchronized boolean giveUpIfIdle(Clients open) {
        long longestCall = open.isBusy() ? settings.timeout().toNanos() : 0;
        boolean idle = isUnwanted(open) && System.nanoTime() - usedAt > IDLE_AFTER + longestCall;
        if (idle) {
            clients = null;
        }
        return idle;
    }

    /** Closes one connection. Lettuce would log a warning if it had already been closed along with its client. */
    public static void close(StatefulConnection<?, ?> connection) {
        if (!(connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed())) {
            var unused = connection.closeAsync();
        }
    }

    @Override
    public void close() {
        Clients open;
        synchronized (this) {
            closed = true;
            open = clients;
            clients = null;
        }
        if (open != null) {
            open.close();
        }
    }
}
