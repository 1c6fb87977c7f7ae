package io.github.sessiontimer.internal.store.redis;

import io.github.sessiontimer.SessionTimerException;
import java.util.concurrent.CompletableFuture;

/** Knows which server holds a slot. */
interface Topology {

    CompletableFuture<Node> primaryOf(int slot);

    /** Returns the server that a {@code MOVED} or {@code ASK} from another one points to. */
    Node redirect(Node from, int slot, String address, boolean permanent);

    /** A server has failed, so another may have taken over its slots. */
    void suspect(Node node);

    static Topology of(RedisEndpoint endpoint, Connector connector) {
        return endpoint.cluster()
                ? new ClusterTopology(connector, endpoint.uris())
                : new Single(new Node(connector, endpoint.uris().get(0)));
    }

    /** A standalone server, or Sentinel's primary, which Lettuce looks up for each new connection. */
    record Single(Node node) implements Topology {

        @Override
        public CompletableFuture<Node> primaryOf(int slot) {
            return CompletableFuture.completedFuture(node);
        }

        @Override
        public Node redirect(Node from, int slot, String address, boolean permanent) {
            throw new SessionTimerException("Redis at " + node
                    + " is part of a cluster. Name it in spring.data.redis.cluster.nodes, not in host and port.");
        }

        @Override
        public void suspect(Node failed) {}
    }
}
