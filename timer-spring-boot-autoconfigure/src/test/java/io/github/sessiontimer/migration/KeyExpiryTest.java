package io.github.sessiontimer.migration;

import static io.github.sessiontimer.migration.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.migration.Instance.Events;
import io.github.sessiontimer.testing.RedisCluster;
import io.github.sessiontimer.testing.RedisServer;
import io.github.sessiontimer.testing.RedisTopology;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
@SuppressWarnings("try") // An instance works by being there.
@Tag("store")
class KeyExpiryTest {

    static final String ORDERS = "timers.order.key-expiry.prefix=order:";
    static final String NOTIFYING = "notify-keyspace-events Ex";

    private static final String FLAGS = "notify-keyspace-events";
    private static final String OPT_IN = "timers.order.key-expiry.configure-redis=true";

    private final Events events = new Events();

    /** Sets a key that expires at once, and returns when Redis has removed it. */
    static void expire(RedisCommands<String, String> redis, String key) {
        redis.psetex(key, 1, "");
        eventually(() -> assertThat(redis.exists(key)).isZero());
    }

    @ParameterizedTest(name = "cluster: {0}")
    @ValueSource(booleans = {false, true})
    void twoInstancesDeliverEachOf100000ExpiriesOnce(boolean cluster) {
        try (RedisTopology redis = cluster ? RedisCluster.start(0, NOTIFYING) : RedisServer.start(NOTIFYING);
                Instance one = new Instance(redis, events, ORDERS);
                Instance two = new Instance(redis, events, ORDERS)) {
            List<String> batches =
                    IntStream.range(0, 100).mapToObj(n -> "order:{" + n + "}").toList();
            forEachKey(redis, batches, "'SET', key, ''");
            forEachKey(redis, batches, "'PEXPIRE', key, 500");

            eventually(() -> assertThat(events.timeouts.size()).isGreaterThanOrEqualTo(100_000));
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> thread.getName().startsWith("session-timer-key-expiry"))
                    .hasSizeBetween(4, 6);
            // A stop stores all that the instance has heard, so a repeat would be waiting or delivered by now.
            one.close();
            two.close();
            try (Instance witness = new Instance(redis, events, "timers.order.deliver=false")) {
                assertThat(witness.timer("order").count()).isZero();
            }
        }
        assertThat(events.timeouts.size()).isEqualTo(100_000);
        assertThat(new HashSet<>(events.sessions()).size()).isEqualTo(100_000);
        assertThat(events.gaps).isEmpty();
    }

    private static void forEachKey(RedisTopology redis, List<String> batches, String command) {
        String script = "for i = 1, 1000 do local key = KEYS[1] .. i; redis.call(" + command + ") end return 1";
        for (String batch : batches) {
            RedisServer owner = redis instanceof RedisCluster cluster
                    ? cluster.ownerOf(RedisCluster.slotOf(batch))
                    : redis.servers().get(0);
            owner.admin().eval(script, ScriptOutputType.INTEGER, batch);
        }
    }

    @Test
    void onlyAnExpiryInTheConfiguredDatabaseAndPrefixIsATimeout(CapturedOutput log) {
        try (RedisServer server = RedisServer.start("notify-keyspace-events KEA");
                Instance instance = new Instance(
                        RedisURI.builder(server.uri()).withDatabase(2).build(), events, ORDERS)) {
            RedisCommands<String, String> redis = server.admin();
            expire(redis, "order:in-database-0");
            redis.select(2);
            expire(redis, "cart:1");
            expire(redis, "order:");
            expire(redis, "order:" + "x".repeat(513));
            redis.setex("order:deleted", 100, "");
            redis.del("order:deleted");
            redis.setex("order:evicted", 100, "");
            redis.configSet("maxmemory-policy", "volatile-ttl");
            redis.configSet("maxmemory", "1");
            eventually(() -> assertThat(redis.exists("order:evicted")).isZero());
            redis.configSet("maxmemory", "0");

            // An evicted beacon costs the subscription a moment.
            eventually(() -> {
                expire(redis, "order:é 1");
                assertThat(events.sessions()).isNotEmpty();
            });
            assertThat(events.sessions()).containsOnly("é 1");
            assertThat(log.getAll()).contains("is no timeout of the timer 'order'", "Such keys so far: 2");
        }
    }

    @Test
    void aKeyThatExpiresAgainIsANewTimeoutWithRetriesAndDeadLetters() {
        try (RedisServer server = RedisServer.start(NOTIFYING);
                Instance one = new Instance(server, events, ORDERS, "retry.max-attempts=2", "retry.backoff=1ms");
                Instance two = new Instance(server, events, ORDERS, "retry.max-attempts=2", "retry.backoff=1ms")) {
            expire(server.admin(), "order:1");
            eventually(() -> assertThat(events.timeouts).hasSize(1));
            eventually(() -> assertThat(one.timer("order").status("1")).isEmpty());
            events.handler = event -> {
                throw new IllegalStateException("down");
            };
            expire(server.admin(), "order:1");

            eventually(() -> assertThat(two.bean(SessionTimerAdmin.class).deadLetters("order", 0))
                    .map(DeadLetter::sessionId)
                    .containsExactly("1"));
            assertThat(events.timeouts).map(SessionTimeoutEvent::attempt).containsExactly(1, 1, 2);
            assertThat(events.timeouts.stream()
                            .map(SessionTimeoutEvent::eventId)
                            .distinct())
                    .hasSize(2);
        }
    }

    @Test
    void withoutNotificationsStartUpFailsWithTheSettingAndChangesNothing() {
        try (RedisServer server = RedisServer.start("notify-keyspace-events Kg")) {
            assertThatException()
                    .isThrownBy(() -> new Instance(server, events, ORDERS))
                    .havingRootCause()
                    .withMessageContainingAll("Set notify-keyspace-events to gKEx", "configure-redis");
            assertThat(server.admin().configGet(FLAGS)).containsEntry(FLAGS, "gK");
        }
    }

    @ParameterizedTest
    @CsvSource({"Kg, gxKE", "KA, AKE"})
    void optingInAddsTheFlagsThatAreMissing(String before, String after) {
        try (RedisServer server = RedisServer.start(FLAGS + " " + before);
                Instance instance = new Instance(server, events, ORDERS, OPT_IN)) {
            assertThat(server.admin().configGet(FLAGS)).containsEntry(FLAGS, after);
            expire(server.admin(), "order:1");
            eventually(() -> assertThat(events.sessions()).containsExactly("1"));
        }
    }

    @Test
    void whereConfigIsBlockedAProbeKeyDecides() {
        String blocked = "rename-command CONFIG \"\"";
        try (RedisServer server = RedisServer.start(blocked)) {
            assertThatException()
                    .isThrownBy(() -> new Instance(server, events, ORDERS, OPT_IN))
                    .havingRootCause()
                    .withMessageContaining("CONFIG is not available, so set notify-keyspace-events to Ex");
        }
        try (RedisServer server = RedisServer.start(blocked, NOTIFYING);
                Instance instance = new Instance(server, events, ORDERS, OPT_IN)) {
            expire(server.admin(), "order:1");
            eventually(() -> assertThat(events.sessions()).containsExactly("1"));
        }
    }

    @Test
    void aUserWhoMayNotSubscribeIsToldWhatToGrant() {
        try (RedisServer server = RedisServer.start(NOTIFYING, "user timers on >secret ~* resetchannels +@all")) {
            RedisURI uri = RedisURI.builder(server.uri())
                    .withAuthentication("timers", "secret")
                    .build();
            assertThatException()
                    .isThrownBy(() -> new Instance(uri, events, ORDERS))
                    .havingRootCause()
                    .withMessageContainingAll("NOPERM", "&__keyevent@0__:expired");
        }
    }
}
