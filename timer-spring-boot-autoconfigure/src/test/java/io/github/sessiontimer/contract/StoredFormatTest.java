package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.sessiontimer.DeadLetter;
import io.github.sessiontimer.SessionTimer;
import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.TimerStatus.State;
import io.github.sessiontimer.internal.store.EventIds;
import io.github.sessiontimer.internal.store.Lease;
import io.github.sessiontimer.internal.store.Poll;
import io.github.sessiontimer.internal.store.Settlement;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;

/**
 * Pins format 1. Users' timers lie in Redis as format-1.txt has them, so a change that fails here needs a new format and
 * a migration, not a new expectation.
 */
@Tag("store")
class StoredFormatTest extends Contract {

    private static final String SETTINGS = IDLE + " timers.idle.max-lifetime=1h timers.idle.overdue.action=postpone"
            + " timers.idle.keep-fired=1h timers.queue.ordered=true";

    /** A record's fields in the order of their names, since a MessagePack map has none of its own. */
    private static final String FIELDS = """
            local function show(value)
              if type(value) == 'number' then return string.format('%.0f', value) end
              if type(value) ~= 'table' then return tostring(value) end
              local fields = {}
              for name, field in pairs(value) do table.insert(fields, name .. '=' .. show(field)) end
              table.sort(fields)
              return '{' .. table.concat(fields, ' ') .. '}'
            end
            return show(cmsgpack.unpack(ARGV[1]))
            """;

    private static final RedisClient client = RedisClient.create();

    /** Has one character for each byte. */
    private static final RedisCommands<String, String> redis = client.connect(
                    new StringCodec(ISO_8859_1), RedisExtension.shared().uri())
            .sync();

    private final String prefix = "session-timer:" + namespace + ":";

    /** A member of a sorted set with its score, or a field of a hash with its value. */
    record Row(String key, String name, String value) {

        static boolean isHash(String key) {
            return key.matches(".*:(meta|records|payloads)");
        }

        Row readable() {
            boolean packed = key.endsWith(":records") && !name.isEmpty() && !value.startsWith("!");
            return packed ? new Row(key, name, redis.eval(FIELDS, ScriptOutputType.VALUE, new String[0], value)) : this;
        }
    }

    @AfterAll
    static void disconnect() {
        client.shutdown();
    }

    @Test
    void everyStateIsWrittenAsPinned() throws IOException {
        Instance instance = instance(SETTINGS);
        SessionTimer idle = timers.timer("idle");
        StartOptions now = defaults().timeout(Duration.ZERO);
        timers.start("firing", now);
        claim(instance, "default");
        idle.start("fired", now.sequence(1));
        settle(instance, new Settlement.Finish(claim(instance, "idle"), true));
        idle.start("dead", now.payload("cart"));
        settle(instance, new Settlement.Bury(claim(instance, "idle"), "Broken"));
        idle.start("retrying", now);
        settle(instance, new Settlement.Retry(claim(instance, "idle"), 10_000_000));
        idle.start("parked", now);
        settle(instance, new Settlement.Advance(claim(instance, "idle"), "close", 0));
        idle.start("begun", now);
        instance.store()
                .renew(instance.definition("idle"), 0, List.of(claim(instance, "idle")), ofSeconds(20), true)
                .join();
        timers.start("plain");
        timers.start("paused");
        timers.pause("paused");
        timers.stop("stopped", -1);
        idle.start("overtaken", defaults().sequence(4).payload("four"));
        idle.start("overtaken", defaults().sequence(6).payload("six").timeout(ofMinutes(1)));
        idle.start("restarted", defaults().sequence(4));
        idle.start("restarted", defaults().sequence(6).restart());
        startAll(timers.timer("queue"), List.of("first in", "a second"), defaults());
        admin.suspendDelivery("queue");

        // The index, and the empty field of meta, are additions that the first release can do without.
        assertThat(stored().stream()
                        .filter(row ->
                                row.key().endsWith(":index") && !row.name().isEmpty()))
                .extracting(Row::key, Row::name)
                .containsExactly(tuple("{0-552}:default:index", "\u00FFh0000000300000000 paused"));
        assertThat(stored().stream()
                        .filter(row -> !row.key().endsWith(":index"))
                        .filter(row ->
                                !(row.key().endsWith(":meta") && row.name().isEmpty()))
                        .map(Row::readable))
                .containsExactlyInAnyOrderElementsOf(
                        pinned().stream().map(Row::readable).toList());
    }

    @Test
    void everyPinnedStateStillOpensAndGoesOn() throws IOException {
        for (Row row : pinned()) {
            if (Row.isHash(row.key())) {
                redis.hset(prefix + row.key(), row.name(), row.value());
            } else {
                redis.zadd(prefix + row.key(), Double.parseDouble(row.value()), row.name());
            }
        }
        instance(SETTINGS);
        SessionTimer idle = timers.timer("idle");

        assertThat(idle.status("fired").map(TimerStatus::state)).contains(State.FIRED);
        assertThat(admin.deadLetters("idle", 0)).extracting(DeadLetter::error).containsExactly("Broken");
        assertThat(timers.start("stopped", defaults().sequence(-1))).isEqualTo(StartResult.STALE);
        idle.stop("overtaken", 5);
        advance(ofMinutes(2));
        admin.replay("idle", "dead");
        timers.resume("paused");
        advance(ofMinutes(8));
        admin.resumeDelivery("queue");
        runWhatIsDue();

        assertThat(timeline())
                .endsWith("first in at 10m", "a second at 10m")
                .containsExactlyInAnyOrder(
                        "parked close at 0s",
                        "retrying warn at 10s",
                        "firing at 15s",
                        "begun warn at 20s",
                        "overtaken warn at 1m",
                        "dead warn at 2m",
                        "retrying close at 2m10s",
                        "begun close at 2m20s",
                        "restarted warn at 3m",
                        "overtaken close at 3m",
                        "dead close at 4m",
                        "plain at 5m",
                        "restarted close at 5m",
                        "paused at 7m",
                        "first in at 10m",
                        "a second at 10m");
        assertThat(each(Contract::text)).containsOnly("six", "cart", null);
    }

    @Test
    void aRunWhoseTimersWereEvictedHoldsUpNoOther() {
        redis.hset(prefix + "{0-552}:meta", "layout", "1/1");
        redis.hset(prefix + "{0-552}:meta", "default:runs", "gone 500 1893455999000000 1893456015000000");
        instance();
        assertThat(timers.count()).isZero();

        timers.start("a", ofSeconds(1));
        advance(ofMinutes(1));

        assertThat(timeline()).containsExactly("a at 1s");
    }

    @Test
    void pinnedRunsStillOpenAndGoOn() {
        for (String session : List.of("a", "b", "c", "d")) {
            redis.zadd(prefix + "{0-552}:default:due", 1893456000000000.0, session);
        }
        redis.hset(prefix + "{0-552}:meta", "layout", "1/1");
        redis.hset(
                prefix + "{0-552}:meta",
                "default:runs",
                "one 2 1893456000000000 1893456015000000,two 1 1893456000000000 1893456020000000");
        instance();

        assertThat(timers.stop("b")).isEqualTo(StopResult.FIRING);
        advance(ofMinutes(1));

        assertThat(timeline()).containsExactly("d at 0s", "a at 15s", "c at 20s");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            a, 1, 0-552
            a, 3, 0-552
            a, 16, 3-2139
            chat-42, 16, 3-2139
            😀, 16, 4-1787
            {x}, 16, 12-314
            """)
    void aSessionKeepsItsShardAndTheShardItsTag(String session, int shards, String tag) {
        instance("shards=" + shards);

        timers.start(session);

        assertThat(RedisExtension.shared().admin().zscore(prefix + "{" + tag + "}:default:due", session))
                .isNotNull();
    }

    @Test
    void aNamespaceIsEscapedInKeys() {
        instance("namespace=" + namespace + "%:{}");

        timers.start("a");

        assertThat(redis.hget("session-timer:" + namespace + "%25%3A%7B%7D:{0-552}:meta", "layout"))
                .isEqualTo("1/1");
    }

    @Test
    void theEventIdKeepsItsRecipe() {
        assertThat(EventIds.of("chat:é1", "idle", "a:😀", "warn", 1_893_456_180_000_000L))
                .isEqualTo("0dbd1f87-1414-331a-8a38-01dd9bf29121");
    }

    @ParameterizedTest
    @CsvSource({"2/4, Upgrade the starter", "1/16, stored in 16 shards"})
    void aNewerFormatOrAnotherShardCountIsRefusedAndLeftAsItIs(String layout, String reason) {
        redis.hset(prefix + "{0-552}:meta", "layout", layout);
        Instance instance = instance("shards=4");

        assertThatThrownBy(((RedisTimerStore) instance.store())::verify).hasMessageContaining(reason);
        for (String session : sessions(8)) {
            assertThatThrownBy(() -> timers.start(session))
                    .isExactlyInstanceOf(SessionTimerException.class)
                    .hasMessageContaining(reason);
        }
        assertThat(stored()).containsExactly(new Row("{0-552}:meta", "layout", layout));
    }

    @Test
    void aShardThatANewerReleaseTakesOverIsRefusedFromThenOn() {
        instance();
        timers.start("a");

        redis.hset(prefix + "{0-552}:meta", "layout", "2/1");

        assertThatThrownBy(() -> timers.stop("a")).hasMessageContaining("format '2'");
        assertThat(redis.zscore(prefix + "{0-552}:default:due", "a")).isNotNull();
    }

    @Test
    void aCorruptRecordBecomesADeadLetterAndHoldsUpNoOther() {
        instance();
        List<String> records = List.of("junk", "!", "\u00c1", "\u0080", "\u0081\u00a5state\u0001");
        startAll(timers, sessions(records.size() + 1), defaults().payload("cart"));
        for (int i = 0; i < records.size(); i++) {
            redis.hset(prefix + "{0-552}:default:records", "s" + i, records.get(i));
        }

        advance(ofMinutes(5));

        assertThat(timeline()).containsExactly("s5 at 5m");
        assertThat(admin.deadLetters("default", 0))
                .hasSameSizeAs(records)
                .allMatch(letter ->
                        letter.error().contains("corrupt") && letter.payload().isPresent());
    }

    private static Lease claim(Instance instance, String name) {
        TimerDefinition timer = instance.definition(name);
        Poll poll = new Poll(timer, 0, Set.of(timer.firstStage().name()), List.of(), 9, "token", ofSeconds(15));
        return instance.store().poll(poll).join().claims().get(0).lease();
    }

    private static void settle(Instance instance, Settlement settlement) {
        instance.store()
                .poll(new Poll(instance.definition("idle"), 0, Set.of(), List.of(settlement), 0, "none", ofSeconds(15)))
                .join();
    }

    /** Returns all but the epoch, which is random. */
    private List<Row> stored() {
        List<Row> rows = new ArrayList<>();
        for (String key : redis.keys(prefix + "*")) {
            String name = key.substring(prefix.length());
            if (Row.isHash(key)) {
                redis.hgetall(key).forEach((field, value) -> rows.add(new Row(name, field, value)));
            } else {
                redis.zrangeWithScores(key, 0, -1)
                        .forEach(member -> rows.add(new Row(
                                name, member.getValue(), String.format(Locale.ROOT, "%.0f", member.getScore()))));
            }
        }
        rows.removeIf(row -> row.name().equals("epoch"));
        return rows;
    }

    private static List<Row> pinned() throws IOException {
        return new ClassPathResource("format-1.txt", StoredFormatTest.class)
                .getContentAsString(UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", -1))
                .map(words -> new Row(
                        words[0], URLDecoder.decode(words[1], ISO_8859_1), URLDecoder.decode(words[2], ISO_8859_1)))
                .toList();
    }
}
