package io.github.sessiontimer.internal.store.redis.connection;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One primary, for what is local to a server: its notifications and its configuration. */
public final class Primary {

    private final Node node;
    private final int slot;

    public Primary(Node node, int slot) {
        this.node = node;
        this.slot = slot;
    }

    /** Names the server, without its credentials. */
    public String name() {
        return node.toString();
    }

    /** Returns one of the slots that it serves. */
    public int slot() {
        return slot;
    }

    public CompletableFuture<String> config(String parameter) {
        return node.probe("CONFIG", redis -> redis.configGet(parameter))
                .thenApply(found -> found.getOrDefault(parameter, ""));
    }

    public CompletableFuture<?> configure(String parameter, String value) {
        return node.probe("CONFIG", redis -> redis.configSet(parameter, value));
    }

    /** See {@link Node#subscribe}. */
    public CompletableFuture<ChannelSubscription> subscribe(String channel, Consumer<byte[]> listener) {
        return node.subscribe(channel, listener);
    }
}
