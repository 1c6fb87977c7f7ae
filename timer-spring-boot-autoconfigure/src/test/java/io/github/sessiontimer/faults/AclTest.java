package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.GroupBacklog;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries the very lines of docs/redis.md. */
@FaultTest
@Tag("store")
class AclTest {

    /** Without one of these, timers still work and a warning names it. */
    private static final Set<String> OPTIONAL = Set.of("&session-timer:*", "+publish", "+subscribe", "+ping", "+info");

    @Test
    void theDocumentedUserCanDoEverythingAndNeedsEachCommand() {
        try (RedisServer redis = RedisServer.start();
                Service service = asUser(redis, user()).with("retry.max-attempts=1", "timers.queued.ordered=true")) {
            AtomicReference<Instance> started = new AtomicReference<>();
            Instance instance = service.with("remember=1ms").start(event -> {
                assertThat(event.sessionId().startsWith("backlog") || event.isCurrent())
                        .isTrue();
                assertThat(event.sessionId()).isNotEqualTo("failing");
                if (event.sessionId().equals("plain")) {
                    started.get().timers().stop("plain");
                }
            });
            started.set(instance);
            assertThat(redis.info("cmdstat_info")).isNotEmpty();
            await().until(() -> !redis.info("cmdstat_subscribe").isEmpty());
            // The check at start-up tries each command, which would prove nothing.
            redis.admin().configResetstat();

            useEveryFeature(service, instance);

            for (String grant : user()) {
                // Only min-replicas and a move use HINCRBY.
                if (grant.startsWith("+")
                        && !Set.of("+info", "+subscribe", "+hincrby").contains(grant)) {
                    await().alias(grant + " is used")
                            .until(() ->
                                    !redis.info("cmdstat_" + grant.substring(1)).isEmpty());
                }
            }
            assertThat(redis.admin().aclLog()).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("rights")
    void aMissingRightIsNamed(String right) {
        List<String> rules = new ArrayList<>(user());
        rules.remove(right);
        try (RedisServer redis = RedisServer.start();
                Service privileged = Service.on(redis);
                Service service = asUser(redis, rules)) {
            if (right.equals("+eval")) {
                privileged.start(); // With the scripts cached, the lack would show only after the next restart.
            }
            if (OPTIONAL.contains(right)) {
                service.start().timers().start("chat", ofMillis(100));
                service.awaitTimeout("chat");
                await().until(() -> Stream.of(service.namespace, redis)
                        .flatMap(subject -> Logs.warningsAbout(subject).stream())
                        .anyMatch(warning -> warning.contains(right)));
            } else {
                assertRefusedNaming(right, service);
            }
        }
    }

    @Test
    void aDatabaseNumberNeedsSelect() {
        try (RedisServer redis = RedisServer.start();
                Service service = asUser(redis, user()).with("spring.data.redis.database=1")) {
            assertRefusedNaming("+select", service);

            grant(redis, documented("+select"));
            assertThat(service.start().timers().start("chat")).isEqualTo(StartResult.STARTED);
        }
    }

    @Test
    void minReplicasNeedsWait() {
        try (RedisServer redis = RedisServer.start();
                RedisServer replica = RedisServer.start("replicaof " + redis.host() + " " + redis.port());
                Service service = asUser(redis, user()).with("min-replicas=1")) {
            assertRefusedNaming("+wait", service);

            grant(redis, documented("+wait"));
            service.start().timers().start("chat");
            assertThat(replica.admin().zscore(service.key("default:schedule"), "chat"))
                    .isNotNull();
        }
    }

    @Test
    void aClusterNeedsItsNodesAndAsking() {
        try (RedisCluster redis = RedisCluster.start(0);
                Service service = asUser(redis, user()).with("shards=1")) {
            assertRefusedNaming("+cluster|nodes", service);
            grant(redis, List.of("+cluster|nodes"));
            assertRefusedNaming("+asking", service);

            grant(redis, documented("+asking"));
            SessionTimerService timers = service.start().timers();
            redis.beginMigration(
                            RedisCluster.slotOf(service.key("meta")),
                            redis.servers().get(1))
                    .moveKeys(100);
            timers.start("chat", Duration.ZERO);
            service.awaitTimeout("chat");
        }
    }

    static Stream<String> rights() {
        return user().stream().filter(rule -> rule.matches("[+~&].*"));
    }

    private static void useEveryFeature(Service service, Instance instance) {
        SessionTimerService timers = instance.timers();
        timers.start("stopped", StartOptions.defaults().payload("text").sequence(1));
        timers.pause("stopped");
        timers.resume("stopped");
        assertThat(timers.start("stopped")).isEqualTo(StartResult.ALREADY_RUNNING);
        assertThat(timers.count()).isOne();
        assertThat(timers.stop("stopped", 2)).isEqualTo(StopResult.STOPPED);
        instance.admin().suspendGroup("acme");
        assertThat(instance.admin().backlog("default", 1)).noneMatch(GroupBacklog::suspended);
        instance.admin().resumeGroup("acme");
        instance.admin().suspendDelivery("default");
        timers.start("plain", Duration.ZERO);
        timers.start("failing", Duration.ZERO);
        IntStream.range(0, 5000)
                .mapToObj(
                        n -> timers.async().start("backlog" + n, Duration.ZERO).toCompletableFuture())
                .toList()
                .forEach(CompletableFuture::join);
        instance.admin().resumeDelivery("default");
        timers.timer("queued").start("ordered", Duration.ZERO);
        service.awaitTimeout("plain");
        service.awaitTimeout("ordered");
        await().until(() -> !instance.admin().deadLetters("default", 0).isEmpty());
        assertThat(instance.admin().discard("default", "failing")).isTrue();
    }

    private static void assertRefusedNaming(String right, Service service) {
        assertThatThrownBy(service::start).hasStackTraceContaining("Grant " + right + " ");
    }

    private static Service asUser(RedisTopology redis, List<String> rules) {
        grant(redis, rules);
        return Service.on(redis).with("spring.data.redis.username=timers", "spring.data.redis.password=change-me");
    }

    private static void grant(RedisTopology redis, List<String> rules) {
        Object[] arguments =
                Stream.concat(Stream.of("SETUSER", "timers"), rules.stream()).toArray();
        redis.servers().forEach(server -> server.call("ACL", arguments));
    }

    private static List<String> user() {
        return documented("+evalsha");
    }

    /** Returns the rules of the documented {@code ACL SETUSER} that has this one among them. */
    private static List<String> documented(String rule) {
        try {
            return Pattern.compile("ACL SETUSER timers ([^`\n]+)")
                    .matcher(Files.readString(Path.of("../docs/redis.md")))
                    .results()
                    .map(line -> List.of(line.group(1).replace("\\|", "|").split(" ")))
                    .filter(rules -> rules.contains(rule))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
