package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A Redis, and the faults to try on it.
 *
 * @param config lines of redis.conf
 * @param sabotage what to break in the instances' scripts
 */
record Scenario(
        String label,
        Topology topology,
        List<String> config,
        int minReplicas,
        List<Kind> faults,
        @Nullable Sabotage sabotage) {

    private static final List<String> DEFAULT_SNAPSHOTS = List.of("save 3600 1", "save 300 100", "save 60 10000");

    static Scenario durable(Topology topology, List<Kind> faults) {
        List<String> config = new ArrayList<>(RedisServer.DURABLE);
        // Small, so that rewrites happen during a run, and a restart has little to load.
        config.add("auto-aof-rewrite-min-size 8mb");
        return new Scenario(topology.label, topology, config, topology == Topology.STANDALONE ? 0 : 1, faults, null);
    }

    static Scenario sabotaged(Sabotage sabotage) {
        // The other bugs show without any fault.
        List<Kind> faults = sabotage == Sabotage.LEASE ? List.of(Kind.KILL) : List.of();
        return new Scenario(sabotage.label, Topology.STANDALONE, RedisServer.DURABLE, 0, faults, sabotage);
    }

    /** Weaker settings, each next to the one that prevents its loss. */
    static List<Scenario> durabilities() {
        return List.of(
                restarted("Snapshots only (Redis's default)", DEFAULT_SNAPSHOTS),
                restarted("`appendfsync everysec`", List.of("appendonly yes", "appendfsync everysec")),
                restarted("`appendfsync always`", RedisServer.DURABLE),
                failedOver(0, Kind.FAILOVER),
                failedOver(0, Kind.LAGGING_FAILOVER),
                failedOver(1, Kind.LAGGING_FAILOVER));
    }

    private static Scenario restarted(String label, List<String> config) {
        return new Scenario(label, Topology.STANDALONE, config, 0, List.of(Kind.RESTART), null);
    }

    private static Scenario failedOver(int minReplicas, Kind fault) {
        String label = "Sentinel, `min-replicas: " + minReplicas + "`";
        return new Scenario(label, Topology.SENTINEL, DEFAULT_SNAPSHOTS, minReplicas, List.of(fault), null);
    }
}
