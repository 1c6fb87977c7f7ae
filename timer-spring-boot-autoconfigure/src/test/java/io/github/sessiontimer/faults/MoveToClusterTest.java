package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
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

/** Runs the very command of docs/redis.md. */
@FaultTest
class MoveToClusterTest {

    private static final List<String> PLAIN = ids("plain é ", 2000);
    private static final List<String> PAUSED = ids("paused", 10);
    private static final List<String> DEAD = ids("dead", 10);
    private static final List<String> STOPPED = ids("stopped", 10);
    private static final List<String> SUCCEEDED = ids("succeeded", 10);
    private static final List<String> SUSPENDED = ids("suspended", 10);
    private static final List<String> OF_SUSPENDED_GROUP = ids("of tenant 8", 10);

    @Test
    void timersInEveryStateGoFromOneShardOnOneRedisToSixteenOnAClusterAndOnToFour() throws Exception {
        try (RedisServer single = RedisServer.start();
                RedisCluster cluster = RedisCluster.start(0);
                Service before = configured(Service.on(single));
                Service after = configured(Service.on(cluster))) {
            List<TimerStatus> plain;
            try (Instance instance = before.start(event -> assertThat(DEAD).doesNotContain(event.sessionId()))) {
                leaveTimersInEveryState(instance);
                plain = statuses(instance.timers(), PLAIN);
            }

            assertThat(runDocumented("redis-cli --cluster import", single, cluster))
                    .doesNotContain("ERR");

            after.with("shards=16", "previous-shards=1").startWithoutListener().close();
            assertThat(layouts(cluster)).hasSize(16).containsOnly("2/16");
            after.with("shards=4", "previous-shards=16");

            Map<String, String> payloads = new ConcurrentHashMap<>();
            Instance instance = after.start(event -> payloads.put(event.sessionId(), event.payload(String.class)));
            SessionTimerService timers = instance.timers();
            assertThat(layouts(cluster)).hasSize(4).containsOnly("2/4");
            assertThat(cluster.primaries())
                    .allSatisfy(server -> assertThat(server.admin().keys("*"))
                            .isNotEmpty()
                            .allMatch(key -> key.contains("}:of-4:") || key.endsWith("}:meta")));
            assertThat(statuses(timers, PLAIN))
                    .map(TimerStatus::dueAt)
                    .isEqualTo(plain.stream().map(TimerStatus::dueAt).toList());
            assertThat(statuses(timers, PAUSED)).allMatch(status -> status.state() == State.PAUSED);
            assertThat(instance.admin().deadLetters("default", 0)).hasSameSizeAs(DEAD);
            assertThat(instance.admin()
                            .list(TimerQuery.of("default").state(State.PAUSED).group("tenant 7"))
                            .entries())
                    .hasSameSizeAs(PAUSED);
            assertThat(SUSPENDED).allMatch(id -> instance.admin().history(id).size() == 1);
            assertThat(STOPPED).allMatch(id -> timers.start(id, now(id).sequence(4)) == StartResult.STALE);
            assertThat(SUCCEEDED).allMatch(id -> timers.stop(id, 5) == StopResult.STALE);
            assertThat(DEAD).allMatch(id -> instance.admin().replay("default", id));
            await().until(() -> payloads.size() == SUCCEEDED.size() + DEAD.size());

            assertThat(SUSPENDED).allMatch(id -> timers.timer("held").status(id).isPresent());
            assertThat(instance.admin().backlog("default", 10))
                    .singleElement()
                    .matches(backlog -> backlog.suspended() && backlog.due() == OF_SUSPENDED_GROUP.size());
            instance.admin().resumeGroup("tenant 8");
            await().until(() -> payloads.keySet().containsAll(OF_SUSPENDED_GROUP));
            instance.admin().resumeDelivery("held");
            await().until(() -> payloads.keySet().containsAll(SUSPENDED));
            assertThat(payloads).allSatisfy((id, payload) -> assertThat(payload).isEqualTo(payloadOf(id)));
        }
    }

    private static Service configured(Service service) {
        return service.with(
                "namespace=chat",
                "poll-interval=100ms",
                "retry.max-attempts=1",
                "timers.held.timeout=1h",
                "timers.held.keep-history=1h");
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
        instance.admin().suspendGroup("tenant 8");
        OF_SUSPENDED_GROUP.forEach(id -> timers.start(id, now(id).group("tenant 8")));
        instance.admin().suspendDelivery("held");
        SUSPENDED.forEach(id -> timers.timer("held").start(id, now(id)));
    }

    private static StartOptions now(String id) {
        return StartOptions.defaults().timeout(Duration.ZERO).payload(payloadOf(id));
    }

    /** Some are small enough to stay in their records. */
    private static String payloadOf(String id) {
        return id.repeat(id.endsWith("1") ? 20_000 : 1);
    }

    private static List<String> layouts(RedisCluster cluster) {
        return cluster.primaries().stream()
                .flatMap(server -> server.admin().keys("*:meta").stream()
                        .map(key -> server.admin().hget(key, "layout")))
                .toList();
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
