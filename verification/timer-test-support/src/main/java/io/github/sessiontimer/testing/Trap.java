package io.github.sessiontimer.testing;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A fault that a {@link FaultProxy} applies once, to the next bytes that contain a given text, read as ISO 8859-1. */
public final class Trap {

    enum Kind {
        RESET_AFTER_REQUEST,
        RESET_AT_REPLY,
        HOLD_REQUEST
    }

    private final Kind kind;
    private final String text;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private volatile @Nullable ProxiedConnection sprungOn;
    private volatile boolean answered;

    Trap(Kind kind, String text) {
        this.kind = kind;
        this.text = text;
    }

    public synchronized boolean isSprung() {
        return sprungOn != null;
    }

    /** Waits until the connection has been reset, or the request is being held. */
    public void awaitSprung() {
        Wait.until("the proxy sees '" + text + "'", this::isSprung);
    }

    /** Resets the client's half of the connection whose request is held. The request can still be released. */
    public void resetClient() {
        Objects.requireNonNull(sprungOn, "No request is held").resetClient();
    }

    /** Lets a held request go on, and waits until the server has answered it or hung up. */
    public void release() {
        released.complete(true);
        if (isSprung()) {
            Wait.until("the server answers the held '" + text + "'", () -> answered);
        }
    }

    Kind kind() {
        return kind;
    }

    boolean matches(boolean request, String bytes) {
        return request == (kind != Kind.RESET_AT_REPLY) && bytes.contains(text);
    }

    void markSprung(ProxiedConnection connection) {
        sprungOn = connection;
    }

    /** In one step, so that a test which sees what the reset has caused also finds the trap sprung. */
    synchronized void resetAndMarkSprung(ProxiedConnection connection) {
        connection.reset();
        markSprung(connection);
    }

    void markAnswered() {
        answered = true;
    }

    void awaitRelease() {
        released.join();
    }
}
