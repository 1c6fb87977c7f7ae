package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.testing.Ports;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.SlotMigration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@FaultTest
@Tag("store")
class ClusterTest {

    private static final int FIRST_SHARD = RedisCluster.slotOf("0-552");

    @Test
    void oneTimerSpreadsOverAllPrimaries() {
        try (RedisCluster redis = RedisCluster.start(0, "requirepass secret");
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();

            IntStream.range(0, 3_000)
                    .mapToObj(i -> timers.async().start("chat-" + i).toCompletableFuture())
                    .toList()
                    .forEach(CompletableFuture::join);

            assertThat(timers.count()).isEqualTo(3_000);
            assertThat(redis.primaries())
                    .hasSize(3)
                    .allSatisfy(primary -> assertThat(waitingOn(primary)).isBetween(700L, 1_300L));
        }
    }

    @Test
    void nobodyNoticesASlotThatMigratesKeyByKey() {
        try (RedisCluster redis = RedisCluster.start(0);
                Service service = Service.on(redis).with("shards=1");
                Traffic traffic = new Traffic(service, service.start())) {
            RedisServer source = redis.ownerOf(FIRST_SHARD);
            RedisServer target = anotherPrimary(redis, source);

            SlotMigration migration = redis.beginMigration(FIRST_SHARD, target);
            traffic.awaitProgress(); // Sets are emptied and filled again, with all keys at the source.
            migration.moveKeys(3);
            await().until(() -> !(source.info("errorstat_TRYAGAIN") + target.info("errorstat_TRYAGAIN")).isEmpty());
            migration.moveKeys(100);
            traffic.awaitProgress(); // All keys are at the target, which has never seen the scripts.
            migration.finish();
            traffic.awaitProgress();

            traffic.assertUndisturbed();
            assertThat(source.admin().dbsize()).isZero();
        }
    }

    @Test
    void nobodyNoticesAPlannedFailover() {
        try (RedisCluster redis = RedisCluster.start(1, "cluster-node-timeout 15000");
                Service service = Service.on(redis);
                Traffic traffic = new Traffic(service, service.start())) {
            redis.failOver(redis.ownerOf(FIRST_SHARD));

            traffic.awaitProgress();
            traffic.assertUndisturbed();
        }
    }

    @Test
    void withMinReplicasWhatReturnedSurvivesAFailover() {
        try (RedisCluster redis = RedisCluster.start(1);
                Service service = Service.on(redis).with("min-replicas=1", "command-timeout=2s", "lease=2s");
                Traffic traffic = new Traffic(service, service.start())) {
            RedisServer primary = redis.ownerOf(FIRST_SHARD);
            List<RedisServer> replicas = redis.replicasOf(primary);

            Replicas.cutOff(primary, replicas);
            await().until(() -> traffic.failures().stream()
                    .anyMatch(failure -> failure.getMessage().contains("min-replicas")));
            primary.kill();
            Replicas.letBackIn(replicas);
            redis.awaitHealthy();
            primary.restart(); // The new primary needs a replica too.

            traffic.awaitProgress();
            traffic.assertPromisesKept();
        }
    }

    @Test
    void oneSilentPrimaryStallsNoOtherShard() {
        try (RedisCluster redis = RedisCluster.start(0, "cluster-node-timeout 60000");
                Service service = Service.on(redis).with("command-timeout=60s", "workers=1");
                Traffic traffic = new Traffic(service, service.start())) {
            RedisServer silent = redis.ownerOf(FIRST_SHARD);

            silent.freeze();
            traffic.awaitProgress(); // Within less than the command timeout, so nothing has waited for that one.
            silent.thaw();

            traffic.assertPromisesKept();
        }
    }

    @Test
    void anInstanceStartsAndChecksItsShardsThoughItsFirstSeedsAreDead() {
        try (RedisCluster redis = RedisCluster.start(0);
                Service service = Service.on(redis)) {
            service.startWithoutListener();
            String dead = Ports.LOOPBACK + ":" + Ports.free();
            String alsoDead = Ports.LOOPBACK + ":" + Ports.free();
            service.with(
                    "shards=8",
                    "spring.data.redis.cluster.nodes=" + dead + "," + alsoDead + ","
                            + redis.servers().get(0));

            assertThatThrownBy(service::start).hasStackTraceContaining("are stored in 16 shards");
        }
    }

    @Test
    void aClusterNodeThatIsConfiguredAsAStandaloneServerIsRefused() {
        try (RedisCluster redis = RedisCluster.start(0);
                Service service = Service.on(anotherPrimary(redis, redis.ownerOf(FIRST_SHARD)))) {
            assertThatThrownBy(service::start).hasStackTraceContaining("spring.data.redis.cluster.nodes");
        }
    }

    private static RedisServer anotherPrimary(RedisCluster redis, RedisServer than) {
        return redis.primaries().stream()
                .filter(other -> other != than)
                .findFirst()
                .orElseThrow();
    }

    private static long waitingOn(RedisServer primary) {
        return primary.call("KEYS", "*:default:schedule").stream()
                .mapToLong(key -> primary.admin().zcard((String) key) - 1)
                .sum();
    }
}
