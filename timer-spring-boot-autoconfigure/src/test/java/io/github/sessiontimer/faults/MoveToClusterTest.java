package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.lettuce.core.ScriptOutputType.STATUS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.contract.StoredEntries;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs the very commands of docs/redis.md. */
@FaultTest
class MoveToClusterTest {

    private static final List<String> PLAIN = ids("plain é ", 2000);
    private static final List<String> PAUSED = ids("paused", 10);
    private static final List<String> DEAD = ids("dead", 10);
    private static final List<String> STOPPED = ids("stopped", 10);
    private static final List<String> SUCCEEDED = ids("succeeded", 10);
    private static final List<String> SUSPENDED = ids("suspended", 10);

    @Test
    void timersInEveryStateGoFromOneShardOnOneRedisToSixteenOnACluster() throws Exception {
        try (RedisServer single = RedisServer.start();
                RedisCluster cluster = RedisCluster.start(0);
                Service before = configured(Service.on(single));
                Service after = configured(Service.on(cluster))) {
            List<TimerStatus> plain;
            try (Instance instance = before.start(event -> assertThat(DEAD).doesNotContain(event.sessionId()))) {
                leaveTimersInEveryState(instance);
                plain = statuses(instance.timers(), PLAIN);
            }

            assertThat(runDocumented("scripts/split-shard", single, cluster)).contains("has 16 shards");
            assertThat(runDocumented("redis-cli --cluster import", single, cluster))
                    .doesNotContain("ERR");

            Map<String, String> payloads = new ConcurrentHashMap<>();
            Instance instance = after.start(event -> payloads.put(event.sessionId(), event.payload(String.class)));
            SessionTimerService timers = instance.timers();
            assertThat(cluster.primaries()).allMatch(server -> server.admin().dbsize() > 0);
            assertThat(statuses(timers, PLAIN))
                    .map(TimerStatus::dueAt)
                    .isEqualTo(plain.stream().map(TimerStatus::dueAt).toList());
            assertThat(statuses(timers, PAUSED)).allMatch(status -> status.state() == State.PAUSED);
            assertThat(instance.admin().deadLetters("default", 0)).hasSameSizeAs(DEAD);
            assertThat(instance.admin()
                            .list(TimerQuery.of("default").state(State.PAUSED).group("tenant 7"))
                            .entries())
                    .hasSameSizeAs(PAUSED);
            assertThat(cluster.primaries())
                    .allMatch(server -> StoredEntries.of(server.uri(), "chat", "default")
                            .differences()
                            .isEmpty());
            assertThat(SUSPENDED).allMatch(id -> instance.admin().history(id).size() == 1);
            assertThat(STOPPED).allMatch(id -> timers.start(id, now(id).sequence(4)) == StartResult.STALE);
            assertThat(SUCCEEDED).allMatch(id -> timers.stop(id, 5) == StopResult.STALE);
            assertThat(DEAD).allMatch(id -> instance.admin().replay("default", id));
            await().until(() -> payloads.size() == SUCCEEDED.size() + DEAD.size());

            assertThat(SUSPENDED).allMatch(id -> timers.timer("held").status(id).isPresent());
            instance.admin().resumeDelivery("held");
            await().until(() -> payloads.keySet().containsAll(SUSPENDED));
            assertThat(payloads).allSatisfy((id, payload) -> assertThat(payload).isEqualTo("of " + id));
        }
    }

    @Test
    void anotherShardCountIsRefusedWithTheWayOutAndSoIsAnUnfinishedSplit() throws Exception {
        try (RedisServer redis = RedisServer.start();
                Service service = configured(Service.on(redis))) {
            try (Instance instance = service.start()) {
                instance.timers().start("chat");
            }
            assertThat(service.with("shards=16").startUpFailure()).satisfies(analysis -> {
                assertThat(analysis.problem()).contains("'chat'", "stored in 1 shards", "session-timer.shards is 16");
                assertThat(analysis.fix()).contains("Set it to 1", "Moving to Cluster");
            });
            assertThat(run("scripts/split-shard caht 16 -p " + redis.port())).contains("Check the namespace");
            assertThat(run("scripts/split-shard chat 0 -p " + redis.port())).contains("from 2 to 1024");

            run("redis-cli -p " + redis.port() + " --eval scripts/lib/split-shard.lua , chat 16");
            assertThat(service.startUpFailure().fix()).contains("run it again");

            run("scripts/split-shard chat 16 -p " + redis.port());
            assertThat(service.start().timers().stop("chat")).isEqualTo(StopResult.STOPPED);
        }
    }

    @Test
    void whatTheSplitDoesNotKnowIsRefusedBeforeAnythingHasMoved() throws Exception {
        String shard = "session-timer:chat:{0-552}:";
        try (RedisServer redis = RedisServer.start();
                Service service = configured(Service.on(redis))) {
            try (Instance instance = service.start()) {
                PAUSED.forEach(instance.timers()::start);
            }
            var admin = redis.admin();

            admin.zadd(shard + "default:novel", 1, "member");
            assertSplitRefuses(redis, "the key " + shard + "default:novel");
            // With only its placeholder, a key holds nothing that could be lost.
            admin.zadd(shard + "default:novel", Double.POSITIVE_INFINITY, "");
            admin.zrem(shard + "default:novel", "member");

            admin.set(shard + "novel", "text");
            assertSplitRefuses(redis, "the key " + shard + "novel");
            admin.del(shard + "novel");

            admin.eval("redis.call('HSET', KEYS[1], '\\255novel', 1)", STATUS, shard + "default:records");
            assertSplitRefuses(redis, "the key " + shard + "default:records");
            admin.eval("redis.call('HDEL', KEYS[1], '\\255novel')", STATUS, shard + "default:records");

            admin.hset(shard + "meta", "default:novel", "1");
            assertSplitRefuses(redis, "the field default:novel");
            admin.hdel(shard + "meta", "default:novel");

            assertThat(run("scripts/split-shard chat 3 -p " + redis.port())).contains("has 3 shards");
            assertThat(statuses(service.with("shards=3").start().timers(), PAUSED))
                    .hasSameSizeAs(PAUSED);
        }
    }

    private static void assertSplitRefuses(RedisServer redis, String what) throws Exception {
        List<String> keys = redis.admin().keys("*");

        assertThat(run("scripts/split-shard chat 3 -p " + redis.port())).contains(what, "Nothing was changed");

        assertThat(redis.admin().keys("*")).hasSameElementsAs(keys);
        assertThat(redis.admin().hget("session-timer:chat:{0-552}:meta", "layout"))
                .isEqualTo("1/1");
    }

    private static Service configured(Service service) {
        return service.with(
                "namespace=chat", "retry.max-attempts=1", "timers.held.timeout=1h", "timers.held.keep-history=1h");
    }

    private static void leaveTimersInEveryState(Instance instance) {
        SessionTimerService timers = instance.timers();
        PLAIN.stream()
                .map(id -> timers.async().start(id).toCompletableFuture())
                .toList()
                .forEach(CompletableFuture::join);
        PAUSED.forEach(id -> timers.start(id, StartOptions.defaults().group("tenant 7")));
        PAUSED.forEach(timers::pause);
        STOPPED.forEach(id -> timers.stop(id, 5));
        for (String id : SUCCEEDED) {
            timers.start(id, StartOptions.defaults().payload("replaced").sequence(4));
            timers.start(id, now(id).sequence(6));
        }
        DEAD.forEach(id -> timers.start(id, now(id)));
        await().until(() -> instance.admin().deadLetters("default", 0).size() == DEAD.size());
        instance.admin().suspendDelivery("held");
        SUSPENDED.forEach(id -> timers.timer("held").start(id, now(id)));
    }

    private static StartOptions now(String id) {
        return StartOptions.defaults().timeout(Duration.ZERO).payload("of " + id);
    }

    private static List<TimerStatus> statuses(SessionTimerService timers, List<String> ids) {
        return ids.stream().map(id -> timers.async().status(id).toCompletableFuture()).toList().stream()
                .map(status -> status.join().orElseThrow())
                .toList();
    }

    private static List<String> ids(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(n -> prefix + n).toList();
    }

    private static String runDocumented(String start, RedisServer single, RedisCluster cluster) throws Exception {
        String command = Files.readAllLines(Path.of("../docs/redis.md")).stream()
                .map(String::strip)
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow();
        assertThat(command).contains("old-redis:6379");
        return run(command.replace("old-redis:6379", single.toString())
                .replace("new-cluster:6379", cluster.servers().get(0).toString()));
    }

    private static String run(String command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder("sh", "-c", command)
                .directory(new File(".."))
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }
}
