package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run is made of: a Redis, and the faults to try on it.
 *
 * @param config lines of redis.conf
 * @param server whether the timer server runs beside the instances
 * @param bug what to break in the instances
 */
record SoakSetup(
        String label,
        RedisLayout layout,
        Phase phase,
        List<String> config,
        int minReplicas,
        List<Kind> faults,
        boolean server,
        @Nullable PlantedBug bug) {

    private static final List<String> EVERY_SECOND = List.of("appendonly yes", "appendfsync everysec");
    private static final List<String> DEFAULT_SNAPSHOTS = List.of("save 3600 1", "save 300 100", "save 60 10000");

    static SoakSetup durable(RedisLayout layout, Phase phase, List<Kind> faults, boolean server) {
        // With replicas, it is WAIT that keeps a write through a failover.
        List<String> config = new ArrayList<>(layout == RedisLayout.STANDALONE ? RedisServer.DURABLE : EVERY_SECOND);
        // Small, so that rewrites happen during a run, and a restart has little to load.
        config.add("auto-aof-rewrite-min-size 8mb");
        int minReplicas = layout == RedisLayout.STANDALONE ? 0 : 1;
        return new SoakSetup(
                layout.label + ", " + phase.label, layout, phase, config, minReplicas, faults, server, null);
    }

    static SoakSetup with(PlantedBug bug) {
        return new SoakSetup(
                bug.label, RedisLayout.STANDALONE, Phase.FAULTS, RedisServer.DURABLE, 0, bug.faults(), false, bug);
    }

    /** Weaker settings, each next to the one that prevents its loss. */
    static List<SoakSetup> durabilities() {
        return List.of(
                restarted("Snapshots only (Redis's default)", DEFAULT_SNAPSHOTS),
                restarted("`appendfsync everysec`", EVERY_SECOND),
                restarted("`appendfsync always`", RedisServer.DURABLE),
                failedOver(0, Kind.FAILOVER),
                failedOver(0, Kind.LAGGING_FAILOVER),
                failedOver(1, Kind.LAGGING_FAILOVER));
    }

    private static SoakSetup restarted(String label, List<String> config) {
        return new SoakSetup(
                label, RedisLayout.STANDALONE, Phase.FAULTS, config, 0, List.of(Kind.RESTART), false, null);
    }

    private static SoakSetup failedOver(int minReplicas, Kind fault) {
        String label = "Sentinel, `min-replicas: " + minReplicas + "`";
        return new SoakSetup(
                label, RedisLayout.SENTINEL, Phase.FAULTS, DEFAULT_SNAPSHOTS, minReplicas, List.of(fault), false, null);
    }
}
