package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

// auto
@FaultTest
@Tag("store")
class DamagedDataTest {

    /** A header without numbers, and a countdown up to the length of its body. */
    private static final String PARTS = "local NUMBERS, HEAD = string.rep('\\0', 18), string.rep('\\0', 17) ";

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    @Test
    void aTimeoutWhosePayloadIsGoneBecomesADeadLetterAndReachesNoHandler() {
        try (Service service = Service.on(redis)) {
            service.startWithoutListener()
                    .timers()
                    .start("a", StartOptions.defaults().timeout(Duration.ZERO).payload(new byte[2000]));
            redis.admin().del(service.key("default:attachments"));

            SessionTimerAdmin admin = service.start().admin();

            await().until(() -> admin.deadLetters("default", 0).size() == 1);
            assertThat(admin.deadLetters("default", 0).get(0).error()).contains("payload is missing");
            assertThat(service.sessionsHeard()).isEmpty();
        }
    }

    /** Each record is a Lua expression. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'\\193 of no known kind'",
                "'\\2 cut short'",
                "'\\1'",
                "'\\6' .. NUMBERS .. '\\99'",
                "'\\7'",
                "'\\7\\0\\1t\\7'",
                "'\\8\\0\\1t\\1' .. NUMBERS .. string.rep('\\0', 7)",
                "'\\4' .. NUMBERS .. HEAD .. '\\0\\0\\1\\0'",
                "'\\2' .. NUMBERS .. HEAD .. '\\255\\255\\255'",
                "'\\2' .. NUMBERS .. HEAD .. '\\0\\0\\3\\4\\254\\127'",
                "'\\2' .. NUMBERS .. HEAD .. '\\0\\0\\5\\128\\128\\128\\128\\1'"
            })
    void aCorruptRecordBecomesADeadLetterAndItsBatchIsDelivered(String record) {
        try (Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            String corrupt = "corrupt-" + service.namespace;
            List.of("before", corrupt, "after").forEach(id -> timers.start(id, Duration.ZERO));
            redis.call(
                    "EVAL",
                    PARTS + "return redis.call('HSET', KEYS[1], ARGV[1], " + record + ")",
                    1,
                    service.key("default:records"),
                    corrupt);

            SessionTimerAdmin admin = service.start().admin();

            service.awaitTimeout("before");
            service.awaitTimeout("after");
            await().until(() -> !admin.deadLetters("default", 0).isEmpty());
            assertThat(admin.deadLetters("default", 0)).singleElement().satisfies(letter -> {
                assertThat(letter.sessionId()).isEqualTo(corrupt);
                assertThat(letter.error()).contains("corrupt");
            });
            await().until(() -> !Logs.warningsAbout(corrupt).isEmpty());
            assertThat(service.heard(corrupt)).isEmpty();

            assertThat(admin.replay("default", corrupt)).isTrue();
            service.awaitTimeout(corrupt);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 30})
    void aCorruptRecordHoldsUpNoOtherOfAnOrderedTimer(int bytesCutOff) {
        try (Service service = Service.on(redis).with("ordered=true", "lease=10m")) {
            SessionTimerService timers = service.startWithoutListener().timers();
            List.of("corrupt", "after").forEach(id -> timers.start(id, Duration.ZERO));
            // Without its last byte a script still claims it. Without the last 30, none does.
            redis.call(
                    "EVAL",
                    "return redis.call('HSET', KEYS[1], 'corrupt', redis.call('HGET', KEYS[1], 'corrupt'):sub(1, -ARGV[1] - 1))",
                    1,
                    service.key("default:records"),
                    bytesCutOff);

            Instance instance = service.start();

            service.awaitTimeout("after");
            await().until(() -> !instance.admin().deadLetters("default", 0).isEmpty());
            await().until(() -> service.storedOn(redis).differences().isEmpty());
        }
    }

    @Test
    void aScoreOfMinusInfinityIsSweptAndHoldsUpNoOther() {
        try (Service service = Service.on(redis).with("lease=10m")) {
            service.startWithoutListener().timers().start("chat", Duration.ZERO);
            redis.admin().zadd(service.key("default:schedule"), Double.NEGATIVE_INFINITY, "ancient");

            service.start();

            service.awaitTimeout("chat");
            await().until(() -> redis.admin().zscore(service.key("default:schedule"), "ancient") == null);
        }
    }

    @Test
    void aStartMendsATimerWhoseMemberWasRemovedByHand() {
        try (Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            timers.start("chat", StartOptions.defaults().timeout(Duration.ZERO).sequence(4));
            redis.admin().zrem(service.key("default:schedule"), "chat");

            assertThat(service.start().timers().start("chat")).isEqualTo(StartResult.ALREADY_RUNNING);

            service.awaitTimeout("chat");
            assertThat(timers.start("chat", StartOptions.defaults().sequence(4)))
                    .isEqualTo(StartResult.STALE);
        }
    }

    @Test
    void aStartMendsALeaseWhoseMemberWasRemovedByHand() {
        try (Service service = Service.on(redis)) {
            SessionTimerService timers = service.start().timers();
            String plainTimerUnderALease = "\7\0\5token\0" + "\0".repeat(7);
            redis.admin().hset(service.key("default:records"), "chat", plainTimerUnderALease);

            assertThat(timers.start("chat", Duration.ZERO)).isEqualTo(StartResult.STARTED);

            await().until(() -> service.heard("chat").size() == 2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"''", "'\\0junk'", "'junk'", "string.rep('\\0', 24)"})
    void aMalformedMemberOfALaneHoldsUpNoOther(String rest) {
        try (Service service = Service.on(redis).with("ordered=true")) {
            service.startWithoutListener().timers().start("chat", Duration.ZERO);
            String add = "return redis.call('ZADD', KEYS[1], 0, '\\254\\255\\255' .. " + rest + ")";
            redis.call("EVAL", add, 1, service.key("default:index"));

            Instance instance = service.start();

            service.awaitTimeout("chat");
            instance.timers().start("later", Duration.ZERO);
            service.awaitTimeout("later");
            assertThat(instance.admin().deadLetters("default", 0)).isEmpty();
        }
    }

    @Test
    void aLeaseWithoutItsRecordIsDeliveredAgain() {
        try (Service service = Service.on(redis)) {
            Instance instance = service.start();

            double longAgo = (double) Scores.of(Placement.Band.FIRING, 1);
            redis.admin().zadd(service.key("default:schedule"), longAgo, "orphan");
            instance.timers().start("chat", Duration.ZERO);

            service.awaitTimeout("chat");
            service.awaitTimeout("orphan");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"schedule", "records", "index", "groups", "attachments", "history", "history-ends"})
    void aKeyOfTheWrongTypeIsNamedAndStopsNoOtherTimer(String kind) {
        try (Service service = Service.on(redis)
                .with("timers.broken.timeout=1h", "timers.broken.keep-history=1h", "poll-interval=200ms")) {
            Instance instance = service.start();
            SessionTimerService timers = instance.timers();
            String key = service.key("broken:" + kind);
            StartOptions now = StartOptions.defaults().timeout(Duration.ZERO).payload("text");
            instance.admin().suspendDelivery("broken");
            timers.timer("broken").start("due", now);

            redis.admin().set(key, "a string");
            instance.admin().resumeDelivery("broken");

            assertThatThrownBy(() -> timers.timer("broken").start("refused", now))
                    .isExactlyInstanceOf(SessionTimerException.class)
                    .hasMessageContaining(key);
            assertThatThrownBy(() -> timers.change("both")
                            .start("default")
                            .start("broken")
                            .apply())
                    .hasMessageContaining(key);
            assertThat(timers.status("both")).isEmpty();
            await().until(() -> !Logs.warningsAbout(key).isEmpty());
            timers.start("other", now);
            service.awaitTimeout("other");

            redis.admin().del(key);
            timers.timer("broken").start("mended", now);
            service.awaitTimeout("mended");
        }
    }

    @Test
    void aMetaKeyOfTheWrongTypeIsNamedAndStopsNoOtherShard() {
        try (Service service = Service.on(redis).with("shards=2")) {
            SessionTimerService timers = service.start().timers();
            String inFirstShard = "d";
            String inSecondShard = "a";

            redis.admin().set(service.key("meta"), "a string");

            assertThatThrownBy(() -> timers.start(inFirstShard))
                    .isExactlyInstanceOf(SessionTimerException.class)
                    .hasMessageContaining(service.key("meta"));
            timers.start(inSecondShard, Duration.ZERO);
            service.awaitTimeout(inSecondShard);
        }
    }
}
