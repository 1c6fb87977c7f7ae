package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static io.github.sessiontimer.faults.Waiting.failureOf;
import static io.github.sessiontimer.faults.Waiting.retrying;
import static io.github.sessiontimer.testing.CommandProxy.error;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.testing.CommandProxy;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real Redis that refuses what each vendor documents. None of the services themselves is run. */
@FaultTest
@Tag("store")
class ManagedServicesTest {

    private static final Set<String> SCRIPTS = Set.of("EVAL", "EVALSHA");
    private static final Pattern KEY_IN_A_VARIABLE = Pattern.compile("redis\\.p?call\\([^,)]+, (?!KEYS\\[)");

    @Test
    void elastiCacheServerlessWorksAndMinReplicasIsRefusedThere() {
        try (RedisServer redis = RedisServer.start();
                CommandProxy proxy = new CommandProxy(redis.uri(), ManagedServicesTest::asElastiCacheServerless);
                Service service = Service.at(proxy.properties())) {
            service.assertStartsStopsAndFires();

            assertThat(service.with("min-replicas=1").startUpFailure().fix())
                    .contains("session-timer.min-replicas to 0");
        }
    }

    @Test
    void envoyWorksAndTheLogSaysWhatIsLostThere() {
        try (RedisServer redis = RedisServer.start();
                CommandProxy proxy = new CommandProxy(redis.uri(), ManagedServicesTest::asEnvoy);
                Service service = Service.at(proxy.properties()).with("shards=4")) {
            service.assertStartsStopsAndFires();

            await().untilAsserted(() -> assertThat(Logs.warningsAbout(service.namespace))
                    .singleElement()
                    .asString()
                    .contains("Cannot listen", "poll-interval", "unsupported command 'SUBSCRIBE'"));
        }
    }

    @Test
    void aClusterWithoutAskingWorks() {
        try (RedisCluster redis = RedisCluster.start(0, "rename-command ASKING \"\"");
                Service service = Service.on(redis)) {
            service.assertStartsStopsAndFires();
        }
    }

    @Test
    void aRefusedTimeFailsStartUpAndIsNamed() {
        try (RedisServer redis = RedisServer.start("rename-command TIME \"\"");
                Service service = Service.on(redis)) {
            assertThat(service.startUpFailure().problem())
                    .contains("does not let scripts run TIME")
                    .doesNotContain("nil");
        }
    }

    @Test
    void aTimeThatIsRefusedLaterIsNamedByEachKindOfCall() {
        try (RedisServer redis = RedisServer.start();
                Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().timers();
            timers.start("before");

            redis.admin().aclSetuser("default", AclSetuserArgs.Builder.removeCommand(CommandType.TIME));

            assertThatThrownBy(() -> timers.start("after")).hasMessageContaining("Grant +time");
            assertThatThrownBy(timers::count).hasMessageContaining("Grant +time");
        }
    }

    @Test
    void alibabasScriptCheckFailsStartUpWithTheSettingToChange() {
        try (RedisServer redis = RedisServer.start();
                CommandProxy checking = new CommandProxy(redis.uri(), command -> asAlibaba(command, true));
                CommandProxy unchecking = new CommandProxy(redis.uri(), command -> asAlibaba(command, false));
                Service refused = Service.at(checking.properties());
                Service working = Service.at(unchecking.properties())) {
            assertThat(refused.startUpFailure().fix()).contains("script_check_enable to 0");

            working.assertStartsStopsAndFires();
        }
    }

    @Test
    void aStartThatAProxyGaveUpOnCannotTakeEffectAfterTheStop() throws IOException {
        AtomicReference<List<String>> held = new AtomicReference<>();
        try (RedisServer redis = RedisServer.start();
                CommandProxy proxy = new CommandProxy(redis.uri(), command -> {
                    boolean first = command.toString().contains("straggler") && held.compareAndSet(null, command);
                    return first ? error("upstream failure") : command;
                });
                Service service = Service.at(proxy.properties())) {
            SessionTimerService timers = service.start().timers();
            timers.start("loads the script");

            assertThat(failureOf(() -> timers.start("straggler")))
                    .hasMessageContaining("upstream failure")
                    .matches(failure -> failure.mayHaveHappened());
            assertThat(timers.stop("straggler")).isEqualTo(StopResult.NOT_FOUND);

            assertThat(proxy.sendLate(held.get())).contains("UNPREPARED");
            assertThat(timers.status("straggler")).isEmpty();
        }
    }

    @Test
    void aClusterThatIsDownButAllowsReadsIsAnOutage() {
        try (RedisServer redis = RedisServer.start("cluster-enabled yes", "cluster-allow-reads-when-down yes");
                Service service = Service.at(Map.of("spring.data.redis.cluster.nodes", redis.toString()))
                        .with("shards=1", "command-timeout=3s")) {
            // It serves the first shard's slot, and is down for lack of the others.
            redis.admin().clusterAddSlots(IntStream.range(0, 16).toArray());
            SessionTimerService timers = service.start().timers();

            await().untilAsserted(() -> assertThat(failureOf(() -> timers.start("chat")))
                    .hasMessageContaining("cluster is down")
                    .matches(failure -> !failure.mayHaveHappened()));

            redis.admin().clusterAddSlots(IntStream.range(16, 16384).toArray());
            retrying(() -> timers.start("chat", Duration.ZERO));
            service.awaitTimeout("chat");
        }
    }

    private static List<String> asElastiCacheServerless(List<String> command) {
        if (isScriptWithoutKey(command)) {
            return error("ERR Lua scripts without any input keys are not supported.");
        }
        return Set.of("WAIT", "CONFIG", "PSUBSCRIBE").contains(command.get(0))
                ? error("ERR unknown command '" + command.get(0) + "'")
                : command;
    }

    private static List<String> asEnvoy(List<String> command) {
        if (isScriptWithoutKey(command)) {
            return error("wrong number of arguments for '" + command.get(0) + "' command");
        }
        return SCRIPTS.contains(command.get(0)) || command.get(0).equals("PING")
                ? command
                : error("unsupported command '" + command.get(0) + "'");
    }

    private static List<String> asAlibaba(List<String> command, boolean scriptCheck) {
        if (isScriptWithoutKey(command)) {
            return error("ERR for redis cluster, eval/evalsha number of keys can't be negative or zero");
        }
        boolean refused = scriptCheck
                && command.get(0).equals("EVAL")
                && KEY_IN_A_VARIABLE.matcher(command.get(1)).find();
        return refused
                ? error("ERR bad lua script for redis cluster, all the keys that the script uses should be passed"
                        + " using the KEYS array")
                : command;
    }

    private static boolean isScriptWithoutKey(List<String> command) {
        return SCRIPTS.contains(command.get(0)) && command.get(2).equals("0");
    }
}
