package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.internal.store.redis.ScriptRunner.Invocation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets a caller that will block anyway do its own I/O, on a {@link DirectSocket} beside one Lettuce connection. Through
 * an event loop a call wakes a thread four times, and this way twice, which on an idle core costs more than the script.
 *
 * <p>No call needs it, or waits for it. The socket is opened in the background once such calls come often, and serves
 * one at a time. It ends with the connection, so it follows each failover that the connection does.
 */
final class Shortcut {

    private static final Log log = LogFactory.getLog(RedisTimerStore.class);

    /** Two calls this close are worth a socket. */
    private static final long OFTEN = TimeUnit.SECONDS.toNanos(1);

    /** It has no keep-alive, so a firewall may have forgotten a socket that has been idle for longer. */
    private static final long TRUSTED_FOR = TimeUnit.SECONDS.toNanos(10);

    private static final long OPENING_PAUSE = TimeUnit.SECONDS.toNanos(10);

    private final Callable<DirectSocket> sockets;

    private @Nullable DirectSocket socket;
    /** Some thread is opening the socket, or using it. */
    private boolean taken;

    private boolean closed;
    private long lastCallAt = System.nanoTime() - OFTEN;
    private long lastOpeningAt = System.nanoTime() - OPENING_PAUSE;

    Shortcut(Callable<DirectSocket> sockets) {
        this.sockets = sockets;
    }

    /** Returns the outcome, or null if nothing was sent and the call has to go through Lettuce. */
    @Nullable
    CompletableFuture<List<Object>> run(Invocation call, long deadline) {
        DirectSocket mine = call.bytes() <= DirectSocket.MAX_REQUEST_BYTES ? take() : null;
        if (mine == null) {
            return null;
        }
        boolean sound = false;
        try {
            if (mine.isBroken()) {
                return null;
            }
            List<Object> reply = mine.run(call, deadline);
            sound = true;
            return CompletableFuture.completedFuture(reply);
        } catch (IOException | RuntimeException e) {
            sound = !Failures.errorReply(e).isEmpty();
            return CompletableFuture.failedFuture(e);
        } finally {
            putBack(mine, sound);
        }
    }

    private synchronized @Nullable DirectSocket take() {
        if (taken || closed) {
            return null;
        }
        long now = System.nanoTime();
        long idle = now - lastCallAt;
        lastCallAt = now;
        if (idle > TRUSTED_FOR) {
            dropSocket();
        }
        if (socket != null) {
            taken = true;
        } else if (idle < OFTEN && now - lastOpeningAt >= OPENING_PAUSE) {
            lastOpeningAt = now;
            openInBackground();
            taken = true;
        }
        return socket;
    }

    private void openInBackground() {
        Thread opener = new Thread(this::open, "session-timer-connect");
        opener.setDaemon(true);
        opener.start();
    }

    private void open() {
        DirectSocket opened = null;
        try {
            opened = sockets.call();
        } catch (Exception e) {
            log.debug("Cannot open a direct socket to Redis. Calls go through Lettuce.", e);
        } finally {
            putBack(opened, true);
        }
    }

    private synchronized void putBack(@Nullable DirectSocket used, boolean sound) {
        taken = false;
        socket = used;
        if (closed || !sound) {
            dropSocket();
        }
    }

    private synchronized void dropSocket() {
        if (socket != null) {
            socket.close();
            socket = null;
        }
    }

    /** Lets a call that is under way end. Redis may have closed the other connection just for being idle. */
    synchronized void close() {
        closed = true;
        if (!taken) {
            dropSocket();
        }
    }

    /** Closes it, and fails a call that is under way. */
    synchronized void abort() {
        close();
        if (socket != null) {
            socket.abort();
        }
    }
}
