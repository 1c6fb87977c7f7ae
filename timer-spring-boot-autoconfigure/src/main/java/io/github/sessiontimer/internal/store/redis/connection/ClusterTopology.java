package io.github.sessiontimer.internal.store.redis.connection;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.TimerStoreUnavailableException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's slots, read again whenever a node fails or redirects.
 *
 * <p>Lettuce's cluster connection is not used: it would send a script again after a reconnect, send {@code WAIT} to
 * the wrong node, and go on calling a dead primary unless the host had configured it not to.
 */
final class ClusterTopology implements Topology {

    private static final long REFRESH_PAUSE = TimeUnit.MILLISECONDS.toNanos(200);

    private final Connector connector;
    private final RedisURI template;
    private final List<Node> seeds;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final AtomicReferenceArray<@Nullable Node> primaries = new AtomicReferenceArray<>(SlotHash.SLOT_COUNT);

    private volatile List<Node> members = List.of();
    private @Nullable CompletableFuture<?> refresh;
    private long refreshedAt;
    private int turn;

    ClusterTopology(Connector connector, List<RedisURI> uris) {
        this.connector = connector;
        this.template = uris.get(0);
        this.seeds =
                uris.stream().map(uri -> node(uri.getHost(), uri.getPort())).toList();
    }

    @Override
    public CompletableFuture<Node> primaryOf(int slot) {
        Node known = primaries.get(slot);
        if (known != null) {
            return CompletableFuture.completedFuture(known);
        }
        return refresh(null).handle((done, failure) -> {
            Node found = primaries.get(slot);
            if (found != null) {
                return found;
            }
            if (failure == null) {
                throw new TimerStoreUnavailableException("No node of the cluster serves slot " + slot, false, null);
            }
            SessionTimerException cause = Failures.ofCommand(failure);
            throw cause instanceof TimerStoreUnavailableException
                    ? new TimerStoreUnavailableException(String.valueOf(cause.getMessage()), false, cause)
                    : cause;
        });
    }

    @Override
    public CompletableFuture<Map<Node, Integer>> primaries() {
        return refresh(null).handle((done, failure) -> {
            Map<Node, Integer> found = new HashMap<>();
            for (int slot = 0; slot < primaries.length(); slot++) {
                Node primary = primaries.get(slot);
                if (primary != null) {
                    found.putIfAbsent(primary, slot);
                }
            }
            return found;
        });
    }

    @Override
    public Node redirect(Node from, int slot, String address, boolean permanent) {
        int colon = address.lastIndexOf(':');
        Node target = announced(from, address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
        if (permanent) {
            primaries.set(slot, target);
        }
        return target;
    }

    @Override
    public void suspect(Node node) {
        var unused = refresh(node);
    }

    /** The first time it asks all seeds. Later it asks one node, each in turn, so that one that hangs blocks nothing. */
    private synchronized CompletableFuture<?> refresh(@Nullable Node suspect) {
        long now = System.nanoTime();
        if (refresh == null || now - refreshedAt > REFRESH_PAUSE) {
            List<Node> candidates = Stream.concat(members.stream(), seeds.stream())
                    .distinct()
                    .filter(node -> node != suspect)
                    .toList();
            List<Node> asked = members.isEmpty() || candidates.isEmpty()
                    ? seeds
                    : List.of(candidates.get(Math.floorMod(turn++, candidates.size())));
            refreshedAt = now;
            refresh = Topology.firstAnswer(
                            asked,
                            node -> node.ask(RedisAsyncCommands::clusterNodes).thenApply(text -> Map.entry(node, text)))
                    .thenAccept(answer -> adopt(answer.getKey(), answer.getValue()));
        }
        return refresh;
    }

    private void adopt(Node asked, String clusterNodes) {
        List<Node> found = new ArrayList<>();
        for (RedisClusterNode member : ClusterPartitionParser.parse(clusterNodes)) {
            RedisURI uri = member.getUri();
            if (uri == null && !member.is(NodeFlag.MYSELF)) {
                continue;
            }
            Node node = uri == null ? asked : announced(asked, uri.getHost(), uri.getPort());
            if (!member.is(NodeFlag.FAIL) && !member.is(NodeFlag.NOADDR)) {
                found.add(node);
            }
            member.getSlots().forEach(slot -> primaries.set(slot, node));
        }
        members = List.copyOf(found);
    }

    /** A node that does not know its own address announces an empty host. The address that reached it is used then. */
    private Node announced(Node by, @Nullable String host, int port) {
        return node(host == null || host.isEmpty() ? by.uri().getHost() : host, port);
    }

    private Node node(String host, int port) {
        return nodes.computeIfAbsent(
                host + ":" + port,
                address -> new Node(
                        connector,
                        RedisURI.builder(template).withHost(host).withPort(port).build()));
    }
}
