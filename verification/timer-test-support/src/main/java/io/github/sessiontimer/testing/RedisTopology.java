package io.github.sessiontimer.testing;

import io.lettuce.core.RedisURI;
import java.util.List;
import java.util.Map;

/** Running Redis processes that a client sees as one service: a lone server, a Sentinel group or a Cluster. */
public interface RedisTopology extends AutoCloseable {

    /** The {@code spring.data.redis.*} properties that lead here. */
    Map<String, String> properties();

    /** The one server, which may be named through its sentinels, or the seed nodes of a cluster. */
    List<RedisURI> uris();

    default boolean isCluster() {
        return false;
    }

    /** Every server that holds data, running or not. */
    List<RedisServer> servers();

    /** The running servers that take writes now. */
    List<RedisServer> primaries();

    /** Waits until all running servers agree on their roles and every running replica is in step. */
    void awaitHealthy();

    /** Kills every process and deletes its files. */
    @Override
    void close();
}
