package io.github.sessiontimer.faults;

import static io.github.sessiontimer.faults.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimerAdmin;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.SessionTimerService;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.testing.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@FaultTest
@Tag("store")
class DamagedDataTest {

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    /** Each record is a Lua expression. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'\\193 no MessagePack'",
                "''",
                "cmsgpack.pack(42)",
                "cmsgpack.pack({state = 'unheard of'})",
                "cmsgpack.pack({state = 'pending', due = 'tomorrow'})",
                "cmsgpack.pack({state = 'pending', due = math.huge, ticket = 1})",
                "cmsgpack.pack({state = 'pending', due = -1e300})",
                "cmsgpack.pack({state = 'pending', due = 1, size = 1e300})",
                "cmsgpack.pack({state = 'pending', due = 1, attempt = 1e12})",
                "cmsgpack.pack({state = 'pending', due = 1, stage = 'two words'})",
                "'!token 1e999'"
            })
    void aCorruptRecordBecomesADeadLetterAndItsBatchIsDelivered(String record) {
        try (Service service = Service.on(redis)) {
            SessionTimerService timers = service.startWithoutListener().timers();
            String corrupt = "corrupt-" + service.namespace;
            List.of("before", corrupt, "after").forEach(id -> timers.start(id, Duration.ZERO));
            redis.call(
                    "EVAL",
                    "return redis.call('HSET', KEYS[1], ARGV[1], " + record + ")",
                    1,
                    service.key("default:records"),
                    corrupt);

            SessionTimerAdmin admin = service.start().admin();

            service.awaitTimeout("before");
            service.awaitTimeout("after");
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

    @Test
    void aDeadlineOfMinusInfinityIsDueAndHoldsUpNoOther() {
        try (Service service = Service.on(redis).with("lease=10m")) {
            service.startWithoutListener().timers().start("chat", Duration.ZERO);
            redis.admin().zadd(service.key("default:due"), Double.NEGATIVE_INFINITY, "ancient");

            service.start();

            service.awaitTimeout("chat");
            assertThat(service.awaitTimeout("ancient").dueAt()).isEqualTo(Instant.EPOCH);
        }
    }

    @ParameterizedTest
    @CsvSource({"false, due", "true, queue"})
    void aStartMendsATimerWhoseMemberWasRemovedByHand(boolean ordered, String kind) {
        try (Service service = Service.on(redis).with("ordered=" + ordered)) {
            SessionTimerService timers = service.start().timers();
            timers.start("chat", StartOptions.defaults().sequence(4).payload("old"));
            redis.admin().zremrangebyrank(service.key("default:" + kind), ordered ? 1 : 0, ordered ? 1 : 0);

            assertThat(timers.start("chat", Duration.ZERO)).isEqualTo(StartResult.STARTED);

            service.awaitTimeout("chat");
            assertThat(redis.admin().hget(service.key("default:payloads"), "chat"))
                    .isNull();
            assertThat(timers.start("chat", StartOptions.defaults().sequence(4)))
                    .isEqualTo(StartResult.STALE);
        }
    }

    @Test
    void aMalformedMemberOfTheQueueHoldsUpNoOther() {
        try (Service service = Service.on(redis).with("ordered=true")) {
            service.startWithoutListener().timers().start("chat", Duration.ZERO);
            redis.admin().zadd(service.key("default:queue"), 0, " 0 junk");

            SessionTimerAdmin admin = service.start().admin();

            service.awaitTimeout("chat");
            assertThat(admin.deadLetters("default", 0)).isEmpty();
        }
    }

    @Test
    void aLeaseWithoutItsRecordBecomesADeadLetter() {
        try (Service service = Service.on(redis)) {
            Instance instance = service.start();

            redis.admin().zadd(service.key("default:leases"), 1, "orphan");
            instance.timers().start("chat", Duration.ZERO);

            service.awaitTimeout("chat");
            assertThat(instance.admin().deadLetters("default", 0))
                    .map(DeadLetter::sessionId)
                    .containsExactly("orphan");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"due", "leases", "queue", "dead", "ended", "records", "payloads"})
    void aKeyOfTheWrongTypeIsNamedAndStopsNoOtherTimer(String kind) {
        try (Service service = Service.on(redis).with("timers.broken.timeout=1h", "poll-interval=200ms")) {
            SessionTimerService timers = service.start().timers();
            String key = service.key("broken:" + kind);
            StartOptions now = StartOptions.defaults().timeout(Duration.ZERO).payload("text");

            redis.admin().set(key, "a string");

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
