package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.RedisURI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The primary of a standalone server that may itself be a replica. A host that sets {@code read-from} finds its primary
 * in the same way, so its configured address need not take writes.
 */
final class ReplicationTopology implements Topology {

    private static final Pattern PRIMARY = Pattern.compile("master_host:(\\S+)\\s+master_port:(\\d+)");

    /** A replica may follow another replica. The limit ends the search when replicas follow each other in a circle. */
    private static final int MAX_HOPS = 4;

    private final Node configured;
    private final Map<String, Node> discovered = new ConcurrentHashMap<>();

    private volatile @Nullable Node primary;
    private @Nullable CompletableFuture<Node> lookup;

    ReplicationTopology(Connector connector, RedisURI uri) {
        this.configured = new Node(connector, uri);
    }

    @Override
    public CompletableFuture<Node> primaryOf(int slot) {
        Node known = primary;
        return known != null ? CompletableFuture.completedFuture(known) : lookUp();
    }

    @Override
    public void suspect(Node node) {
        var unused = lookUp();
    }

    /** If the lookup fails, the last known primary stays in use, or else the configured server is tried as it is. */
    private synchronized CompletableFuture<Node> lookUp() {
        if (lookup == null || lookup.isDone()) {
            lookup = follow(configured, MAX_HOPS).handle((found, failure) -> {
                Node known = primary;
                Node chosen = failure == null ? found : known != null ? known : configured;
                primary = chosen;
                return chosen;
            });
        }
        return lookup;
    }

    private CompletableFuture<Node> follow(Node node, int hopsLeft) {
        return node.probe("INFO", redis -> redis.info("replication")).thenCompose(info -> {
            Matcher address = PRIMARY.matcher(info);
            return hopsLeft > 0 && address.find()
                    ? follow(node(address.group(1), Integer.parseInt(address.group(2))), hopsLeft - 1)
                    : CompletableFuture.completedFuture(node);
        });
    }

    private Node node(String host, int port) {
        return discovered.computeIfAbsent(host + ":" + port, address -> configured.at(host, port));
    }
}
