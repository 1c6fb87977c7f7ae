package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.util.List;

/** How Redis is run. Where a replica can take over, each primary has two, so that one is left to confirm the new primary's writes. */
enum RedisLayout {
    STANDALONE("Standalone"),
    SENTINEL("Sentinel"),
    CLUSTER("Cluster");

    final String label;

    RedisLayout(String label) {
        this.label = label;
    }

    RedisTopology start(List<String> config, Timing timing) {
        return switch (this) {
            case STANDALONE -> RedisServer.start(config);
            case SENTINEL -> startSentinel(config, timing);
            case CLUSTER -> startCluster(config, timing);
        };
    }

    /** Sentinels that allow only a second of silence replace a primary that is well, and such a split loses writes. */
    private static RedisSentinel startSentinel(List<String> config, Timing timing) {
        int downAfter = timing == Timing.DEFAULTS ? 30_000 : 3000;
        RedisSentinel group = RedisSentinel.start(config);
        for (RedisServer sentinel : group.sentinels()) {
            sentinel.call("SENTINEL", "SET", RedisSentinel.PRIMARY_NAME, "down-after-milliseconds", downAfter);
        }
        return group;
    }

    private static RedisCluster startCluster(List<String> config, Timing timing) {
        RedisCluster cluster = RedisCluster.start(2, config);
        if (timing == Timing.DEFAULTS) {
            cluster.servers().forEach(server -> server.admin().configSet("cluster-node-timeout", "15000"));
        }
        return cluster;
    }

    int shards() {
        return this == CLUSTER ? 3 : 1;
    }

    /** What a run begins with if it is to move to {@link #shards}. A Cluster gains a shard, and the others lose some. */
    int shardsBeforeAMove() {
        return this == CLUSTER ? 2 : 4;
    }

    boolean allows(Fault.Kind kind) {
        return switch (kind) {
            case RESTART -> this == STANDALONE;
            case FAILOVER, LAGGING_FAILOVER -> this != STANDALONE;
            case MIGRATION -> this == CLUSTER;
            default -> true;
        };
    }
}
