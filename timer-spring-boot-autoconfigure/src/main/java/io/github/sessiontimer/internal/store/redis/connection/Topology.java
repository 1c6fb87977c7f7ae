package io.github.sessiontimer.internal.store.redis.connection;

import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Knows which server holds a slot. */
public interface Topology {

    CompletableFuture<Node> primaryOf(int slot);

    /** Returns each primary with one of its slots, or none if they have never been found. */
    default CompletableFuture<Map<Node, Integer>> primaries() {
        return primaryOf(0).handle((node, failure) -> failure == null ? Map.of(node, 0) : Map.of());
    }

    /** Returns the server that a {@code MOVED} or {@code ASK} from another one points to. */
    default Node redirect(Node from, int slot, String address, boolean permanent) {
        throw RedisSetupException.failure(
                "Redis at " + from + " is part of a cluster.",
                "Name it in spring.data.redis.cluster.nodes, not in host and port.",
                null);
    }

    /** A server has failed, so another may have taken over its slots. */
    void suspect(Node node);

    static Topology of(RedisEndpoint endpoint, Connector connector, Scheduler scheduler) {
        if (endpoint.cluster()) {
            return new ClusterTopology(connector, endpoint.uris());
        }
        RedisURI uri = endpoint.uris().get(0);
        if (!uri.getSentinels().isEmpty()) {
            return new SentinelTopology(connector, scheduler, uri);
        }
        return endpoint.mayBeReplica() ? new ReplicationTopology(connector, uri) : new Single(new Node(connector, uri));
    }

    /** Asks all of these at once. If none answers, it fails as the last of them did. */
    static <T> CompletableFuture<T> firstAnswer(List<Node> nodes, Function<Node, CompletableFuture<T>> question) {
        CompletableFuture<T> first = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(nodes.size());
        for (Node node : nodes) {
            var unused = question.apply(node).whenComplete((answer, failure) -> {
                if (failure == null) {
                    first.complete(answer);
                } else if (left.decrementAndGet() == 0) {
                    first.completeExceptionally(failure);
                }
            });
        }
        return first;
    }

    /** A standalone server, or an address that follows the primary. */
    record Single(Node node) implements Topology {

        @Override
        public CompletableFuture<Node> primaryOf(int slot) {
            return CompletableFuture.completedFuture(node);
        }

        @Override
        public void suspect(Node failed) {}
    }
}
