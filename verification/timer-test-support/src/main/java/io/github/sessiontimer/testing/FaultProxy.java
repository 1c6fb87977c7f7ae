package io.github.sessiontimer.testing;

import io.lettuce.core.RedisURI;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A loopback TCP proxy in front of one server, which breaks connections in the ways that networks do. */
public final class FaultProxy implements AutoCloseable {

    private final ServerSocket listener;
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
    private final Queue<Trap> traps = new ConcurrentLinkedQueue<>();
    private volatile RedisServer server;
    private volatile Duration replyDelay = Duration.ZERO;
    private volatile boolean silent;
    private volatile boolean refusing;

    private FaultProxy(RedisServer server) throws IOException {
        this.server = server;
        listener = new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress());
        ProxiedConnection.run("proxy-" + port(), this::acceptAll);
    }

    public static FaultProxy to(RedisServer server) {
        try {
            return new FaultProxy(server);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    public RedisURI uri() {
        RedisURI uri = server.uri();
        uri.setPort(port());
        return uri;
    }

    /** The {@code spring.data.redis.*} properties that lead to the server through this proxy. */
    public Map<String, String> properties() {
        Map<String, String> properties = server.properties();
        properties.put("spring.data.redis.port", Integer.toString(port()));
        return properties;
    }

    /** Forwards the next request that contains this text, and resets its connection in place of the reply. */
    public Trap resetAfterRequest(String text) {
        return set(new Trap(Trap.Kind.RESET_AFTER_REQUEST, text));
    }

    /** Resets the connection in place of the next reply that contains this text. */
    public Trap resetAtReply(String text) {
        return set(new Trap(Trap.Kind.RESET_AT_REPLY, text));
    }

    /**
     * Holds the next request that contains this text, and all behind it on its connection, until the trap is released.
     * The server then gets it even if the client has long since hung up.
     */
    public Trap holdRequest(String text) {
        return set(new Trap(Trap.Kind.HOLD_REQUEST, text));
    }

    /** Holds each piece of a reply back for this long, as a slow network does. */
    public void delayReplies(Duration delay) {
        replyDelay = delay;
    }

    Duration replyDelay() {
        return replyDelay;
    }

    /** Resets every open connection. */
    public void resetConnections() {
        connections.forEach(ProxiedConnection::reset);
    }

    /** Drops all bytes on the open connections for good, without closing them, as a firewall that forgot them does. */
    public void silenceConnections() {
        connections.forEach(ProxiedConnection::silence);
    }

    /** Silences the open connections, and new ones too until {@link #heal}. */
    public void goSilent() {
        silent = true;
        silenceConnections();
    }

    /** Resets new connections until {@link #heal}, and leaves the open ones alone. */
    public void refuseConnections() {
        refusing = true;
    }

    /** Sends new connections to another server, as a changed DNS entry does. */
    public void redirectTo(RedisServer other) {
        server = other;
    }

    /** Lets new connections through again. Those that were silenced stay so. */
    public void heal() {
        silent = false;
        refusing = false;
    }

    /** Resets the connections that have subscribed to a channel, and returns their number. */
    public int resetSubscriptions() {
        List<ProxiedConnection> subscriptions = subscriptions();
        subscriptions.forEach(ProxiedConnection::reset);
        return subscriptions.size();
    }

    /** Silences the connections that have subscribed to a channel, and returns their number. */
    public int silenceSubscriptions() {
        List<ProxiedConnection> subscriptions = subscriptions();
        subscriptions.forEach(ProxiedConnection::silence);
        return subscriptions.size();
    }

    /** The connections that have subscribed to a channel and are neither closed nor silenced. */
    public int liveSubscriptions() {
        return subscriptions().size();
    }

    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            resetConnections();
        }
    }

    /** Takes the first trap that these bytes spring. */
    @Nullable
    Trap spring(boolean request, String bytes) {
        Trap trap = traps.stream()
                .filter(set -> set.matches(request, bytes))
                .findFirst()
                .orElse(null);
        return trap != null && traps.remove(trap) ? trap : null;
    }

    void forget(ProxiedConnection connection) {
        connections.remove(connection);
    }

    private Trap set(Trap trap) {
        traps.add(trap);
        return trap;
    }

    private List<ProxiedConnection> subscriptions() {
        return connections.stream()
                .filter(ProxiedConnection::isLiveSubscription)
                .toList();
    }

    private void acceptAll() throws IOException {
        while (!listener.isClosed()) {
            Socket client = listener.accept();
            ProxiedConnection connection = new ProxiedConnection(this, client);
            if (refusing) {
                connection.reset();
                continue;
            }
            connections.add(connection);
            if (silent) {
                connection.silence();
            }
            connection.open(server.port());
        }
    }
}
