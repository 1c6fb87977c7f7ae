package io.github.sessiontimer.benchmarks.soak;

import io.github.sessiontimer.benchmarks.soak.history.Fault;
import io.github.sessiontimer.benchmarks.soak.history.Fault.Kind;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.instance.Timing;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisSentinel;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import io.github.sessiontimer.testing.SlotMigration;
import io.lettuce.core.KillArgs;
import java.util.List;
import java.util.Random;

/** The faults of Redis itself. Every replica is in step before each one, and again after it. */
final class RedisFaults {

    private static final long LAG_MILLIS = 500;
    private static final long HALF_MIGRATED_MILLIS = 200;

    private final RedisTopology redis;
    private final Timing timing;
    private final Random random;

    RedisFaults(RedisTopology redis, Timing timing, Random random) {
        this.timing = timing;
        this.redis = redis;
        this.random = random;
    }

    Fault inject(int round, Kind kind) throws InterruptedException {
        redis.awaitHealthy();
        RedisServer primary = pick(
                redis.primaries().stream().filter(it -> it.admin().dbsize() > 0).toList());
        long beganAt = Journal.now();
        switch (kind) {
            case SCRIPT_FLUSH ->
                redis.primaries().forEach(server -> server.admin().scriptFlush());
            case RESTART -> {
                primary.kill();
                Thread.sleep(random.nextLong(timing.lease().toMillis() * 5 / 4));
                primary.restart();
            }
            case FAILOVER -> {
                primary.kill();
                redis.awaitHealthy();
            }
            case LAGGING_FAILOVER -> {
                killAheadOfItsReplicas(primary);
                redis.awaitHealthy();
            }
            case REDIS_STALL -> {
                primary.freeze();
                Thread.sleep(timing.stallMillis(random));
                primary.thaw();
            }
            case MIGRATION -> migrateASlotFrom(primary, (RedisCluster) redis);
            default -> throw new IllegalArgumentException(kind + " is no fault of Redis");
        }
        Fault fault = new Fault(round, kind, Fault.REDIS, beganAt, Journal.now());
        if (!primary.isRunning()) {
            rejoin(primary);
        }
        return fault;
    }

    /** On loopback a replica is never behind. A wrong password keeps it away, and lets it keep its offset. */
    private void killAheadOfItsReplicas(RedisServer primary) throws InterruptedException {
        List<RedisServer> replicas = redis.servers().stream()
                .filter(server -> server.info("master_port").equals(Integer.toString(primary.port())))
                .toList();
        replicas.forEach(replica -> replica.admin().configSet("masterauth", "wrong"));
        primary.admin().clientKill(KillArgs.Builder.typeSlave());
        Thread.sleep(LAG_MILLIS);
        primary.kill();
        replicas.forEach(replica -> replica.admin().configSet("masterauth", ""));
    }

    private void rejoin(RedisServer former) {
        former.restart();
        if (redis instanceof RedisSentinel group) {
            // The sentinels would do the same, after some ten seconds.
            RedisServer successor = group.primary();
            former.admin().replicaof(successor.host(), successor.port());
        }
        redis.awaitHealthy();
    }

    private void migrateASlotFrom(RedisServer source, RedisCluster cluster) throws InterruptedException {
        int slot = RedisCluster.slotOf(
                pick(source.admin().keys("*").stream().sorted().toList()));
        RedisServer target =
                pick(cluster.primaries().stream().filter(it -> it != source).toList());
        SlotMigration migration = cluster.beginMigration(slot, target);
        migration.moveKeys(1 + random.nextInt(8));
        Thread.sleep(HALF_MIGRATED_MILLIS);
        migration.finish();
    }

    /** Takes one number whatever the choice, so that a seed's later faults do not depend on it. */
    private <T> T pick(List<T> choices) {
        return choices.get((int) (random.nextDouble() * choices.size()));
    }
}
