package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.util.Arrays;
import java.util.List;

/** Where a replica can take over, each primary has two, so that one is left to confirm the new primary's writes. */
enum Topology {
    STANDALONE("Standalone"),
    SENTINEL("Sentinel"),
    CLUSTER("Cluster");

    final String label;

    Topology(String label) {
        this.label = label;
    }

    RedisTopology start(List<String> config) {
        return switch (this) {
            case STANDALONE -> RedisServer.start(config);
            case SENTINEL -> patient(RedisSentinel.start(config));
            case CLUSTER -> RedisCluster.start(2, config);
        };
    }

    /** Sentinels that allow only a second of silence replace a primary that is well, and such a split loses writes. */
    private static RedisSentinel patient(RedisSentinel group) {
        group.sentinels()
                .forEach(sentinel ->
                        sentinel.call("SENTINEL", "SET", RedisSentinel.PRIMARY_NAME, "down-after-milliseconds", 3000));
        return group;
    }

    int shards() {
        return this == CLUSTER ? 6 : 1;
    }

    List<Fault.Kind> faults() {
        return Arrays.stream(Fault.Kind.values()).filter(this::allows).toList();
    }

    private boolean allows(Fault.Kind kind) {
        return switch (kind) {
            case RESTART -> this == STANDALONE;
            case FAILOVER, LAGGING_FAILOVER -> this != STANDALONE;
            case MIGRATION -> this == CLUSTER;
            default -> true;
        };
    }
}
