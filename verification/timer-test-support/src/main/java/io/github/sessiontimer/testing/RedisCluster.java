package io.github.sessiontimer.testing;

import static io.github.sessiontimer.testing.Ports.LOOPBACK;
import static java.util.stream.Collectors.joining;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Three primaries that share the slots evenly, each with the same number of replicas. A primary that has been silent for
 * two seconds is replaced; the others go on serving meanwhile.
 */
public final class RedisCluster implements RedisTopology {

    private static final int PRIMARIES = 3;
    private static final List<String> CLUSTER_CONFIG = List.of(
            "cluster-enabled yes",
            "cluster-node-timeout 2000",
            "cluster-require-full-coverage no",
            "cluster-replica-validity-factor 0",
            "cluster-allow-replica-migration no",
            // A replica that has never had a byte from its primary is not elected.
            "repl-ping-replica-period 1");

    private final List<RedisServer> servers = new ArrayList<>();
    private final List<String> nodeIds = new ArrayList<>();

    private RedisCluster() {}

    /** Starts the cluster, with these lines of redis.conf on every node. */
    public static RedisCluster start(int replicasEach, String... config) {
        return start(replicasEach, List.of(config));
    }

    public static RedisCluster start(int replicasEach, List<String> config) {
        List<String> lines = new ArrayList<>(CLUSTER_CONFIG);
        lines.addAll(Replication.withPrimaryPassword(config));
        RedisCluster cluster = new RedisCluster();
        try {
            for (int i = 0; i < PRIMARIES * (1 + replicasEach); i++) {
                cluster.servers.add(RedisServer.start(lines));
            }
            cluster.form();
            cluster.awaitHealthy();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    public static int slotOf(String key) {
        return SlotHash.getSlot(key);
    }

    /** The primary of a slot as the first running node sees it, whether or not that primary runs. */
    public RedisServer ownerOf(int slot) {
        return server(view(running().get(0)).getPartitionBySlot(slot));
    }

    /** The running replicas of this primary. */
    public List<RedisServer> replicasOf(RedisServer primary) {
        return running().stream()
                .filter(server -> server.info("master_port").equals(Integer.toString(primary.port())))
                .toList();
    }

    /** Marks a slot as migrating. Its keys stay where they are until the migration is told to move them. */
    public SlotMigration beginMigration(int slot, RedisServer target) {
        return new SlotMigration(slot, ownerOf(slot), target, primaries());
    }

    /** Moves a slot and all its keys. */
    public void migrate(int slot, RedisServer target) {
        beginMigration(slot, target).finish();
    }

    /** Runs {@code CLUSTER FAILOVER} on a replica of this primary, and returns that replica once it has taken over. */
    public RedisServer failOver(RedisServer primary) {
        RedisServer replica = replicasOf(primary).get(0);
        replica.admin().clusterFailover(false);
        Wait.until(
                replica + " takes over from " + primary,
                () -> replica.info("role").equals("master"));
        awaitHealthy();
        return replica;
    }

    @Override
    public Map<String, String> properties() {
        Map<String, String> properties = servers.get(0).credentials();
        properties.put(
                "spring.data.redis.cluster.nodes",
                servers.stream().map(RedisServer::toString).collect(joining(",")));
        return properties;
    }

    @Override
    public List<RedisURI> uris() {
        return servers.stream().map(RedisServer::uri).toList();
    }

    @Override
    public boolean isCluster() {
        return true;
    }

    @Override
    public List<RedisServer> servers() {
        return List.copyOf(servers);
    }

    @Override
    public List<RedisServer> primaries() {
        return running().stream()
                .filter(server -> server.info("role").equals("master"))
                .toList();
    }

    /** After a primary was killed, this waits for its replica to take over. */
    @Override
    public void awaitHealthy() {
        Wait.until("every node sees all slots on running primaries, which every replica follows", () -> {
            List<RedisServer> primaries = primaries();
            return primaries.size() == PRIMARIES && running().stream().allMatch(server -> isHealthy(server, primaries));
        });
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }

    private void form() {
        for (int i = 0; i < servers.size(); i++) {
            nodeIds.add(servers.get(i).admin().clusterMyId());
            servers.get(i).admin().clusterSetConfigEpoch(i + 1);
        }
        for (int i = 0; i < PRIMARIES; i++) {
            int[] slots = IntStream.range(
                            i * SlotHash.SLOT_COUNT / PRIMARIES, (i + 1) * SlotHash.SLOT_COUNT / PRIMARIES)
                    .toArray();
            servers.get(i).admin().clusterAddSlots(slots);
        }
        // Introducing every pair is quicker than gossip.
        for (int i = 0; i < servers.size(); i++) {
            for (RedisServer other : servers.subList(0, i)) {
                servers.get(i).admin().clusterMeet(LOOPBACK, other.port());
            }
        }
        for (int i = PRIMARIES; i < servers.size(); i++) {
            RedisServer replica = servers.get(i);
            String primaryId = nodeIds.get(i % PRIMARIES);
            Wait.until(
                    replica + " knows its primary",
                    () -> replica.admin().clusterReplicate(primaryId).equals("OK"));
        }
    }

    private boolean isHealthy(RedisServer server, List<RedisServer> primaries) {
        Partitions view = view(server);
        if (view.size() != servers.size() || !view.stream().allMatch(node -> nodeIds.contains(node.getNodeId()))) {
            return false;
        }
        int served = view.stream()
                .filter(node -> !node.getSlots().isEmpty() && primaries.contains(server(node)))
                .mapToInt(node -> node.getSlots().size())
                .sum();
        boolean knowsReplicas = view.stream()
                .filter(node -> server(node).isRunning() && !primaries.contains(server(node)))
                .allMatch(node -> node.getSlaveOf() != null);
        return served == SlotHash.SLOT_COUNT
                && knowsReplicas
                && server.admin().clusterInfo().contains("cluster_state:ok")
                && (primaries.contains(server)
                        || primaries.stream().anyMatch(primary -> Replication.follows(server, primary)));
    }

    private RedisServer server(RedisClusterNode node) {
        return servers.get(nodeIds.indexOf(node.getNodeId()));
    }

    private List<RedisServer> running() {
        return servers.stream().filter(RedisServer::isRunning).toList();
    }

    private static Partitions view(RedisServer server) {
        return ClusterPartitionParser.parse(server.admin().clusterNodes());
    }
}
