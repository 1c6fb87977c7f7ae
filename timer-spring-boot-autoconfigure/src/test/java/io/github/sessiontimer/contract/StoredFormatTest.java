package io.github.sessiontimer.contract;

import static io.github.sessiontimer.StartOptions.defaults;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.github.sessiontimer.SessionTimerException;
import io.github.sessiontimer.internal.config.Definitions;
import io.github.sessiontimer.internal.definition.OwnStages;
import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.github.sessiontimer.internal.model.EventIds;
import io.github.sessiontimer.internal.model.Lease;
import io.github.sessiontimer.internal.model.Numbers;
import io.github.sessiontimer.internal.store.Polls;
import io.github.sessiontimer.internal.store.redis.RedisTimerStore;
import io.github.sessiontimer.internal.store.redis.format.CountdownCodec;
import io.github.sessiontimer.internal.store.redis.format.IndexMembers;
import io.github.sessiontimer.internal.store.redis.format.RecordCodec;
import io.github.sessiontimer.internal.store.redis.format.Scores;
import io.github.sessiontimer.internal.store.redis.format.StoredEntry;
import io.github.sessiontimer.internal.store.search.Placement;
import io.github.sessiontimer.testing.RedisExtension;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Pins format 2, as docs/storage.md describes it. Users have stored these bytes, so an expected value never changes.
 * Bytes are written in hex, with text between quotes.
 */
@Tag("store")
class StoredFormatTest extends Contract {

    private static final long BAND = 1L << 52;
    private static final String NO_NUMBER = " 00 0000000000000000 ";
    private static final String NO_NUMBERS = NO_NUMBER + NO_NUMBER;
    private static final String AT_1000 = " 000000000003e8 ";
    private static final String AT_2000 = " 000000000007d0 ";

    /** A countdown that is due at 1000, up to its stage. */
    private static final String DUE = AT_1000 + AT_1000;

    private static final String BARE = DUE + "00 00 00 000001 00 ";
    private static final String LARGE = "x".repeat(1025);
    private static final String DIGEST = "dc0849dc97d2e7d5f575b1abdc5fa96d4989165f";

    /** The virtual clock's start, and five minutes later. */
    private static final String NOW = " 06ba1694472000 ";

    private static final String IN_5M = " 06ba16a628c300 ";

    private final RedisCommands<String, String> redis = RedisExtension.shared().admin();
    private final String prefix = "session-timer:" + namespace + ":";

    static Stream<Arguments> fields() {
        return Stream.of(
                field("sequence", c -> c.sequence = OptionalLong.of(-300), "02 d704"),
                field("payload", c -> c.payload = Blob.of("cart"), "04 08 'cart'"),
                field("hours", c -> c.hours = "köln", "08 0a 'köln'"),
                field(
                        "span",
                        c -> {
                            c.spanBegan = OptionalLong.of(990);
                            c.span = 7;
                            c.origin = c.spanBegan;
                        },
                        "10 13 0e"),
                field(
                        "span without an origin",
                        c -> {
                            c.spanBegan = OptionalLong.of(990);
                            c.span = 7;
                        },
                        "90808020 13 0e"),
                field(
                        "origin",
                        c -> {
                            c.origin = OptionalLong.of(980);
                            c.usedBeforeOrigin = 3;
                        },
                        "20 27 06"),
                field("trace", c -> c.trace = "t s 1", "40 0a 't s 1'"),
                field(
                        "own stages",
                        c -> c.ownStages = new OwnStages(Map.of("warn", -1L, "close", 5L)),
                        "8001 04 0a 'close' 0a 08 'warn' 01"),
                field("lifetime", c -> c.lifetimeEnd = OptionalLong.of(1050), "8002 64"),
                field("cut by lifetime", c -> c.cutByLifetime = true, "8004"),
                field("own timeout", c -> c.ownTimeout = OptionalLong.of(9), "8008 12"),
                field("ticket", c -> c.ticket = 1024, "8010 8010"),
                field("paused", c -> c.pausedAt = OptionalLong.of(999), "8020 01"),
                field(
                        "attempts",
                        c -> {
                            c.attempts = 3;
                            c.failures = 2;
                        },
                        "8040 06 04"),
                field(
                        "retrying",
                        c -> {
                            c.state = Countdown.State.RETRYING;
                            c.retryAt = 1020;
                        },
                        "808001 28"),
                field(
                        "dead",
                        c -> {
                            c.state = Countdown.State.DEAD;
                            c.diedAt = 1030;
                        },
                        "808002 3c"),
                field("error", c -> c.error = Blob.of("no"), "808004 04 'no'"),
                field("attached error", c -> c.error = new Blob(null, "name"), "808008 08 'name'"),
                field("parked", c -> c.parked = true, "808010"),
                field("snoozed", c -> c.snoozed = true, "808020"),
                field("handled", c -> c.handled = true, "808040"),
                field("ends with its stage", c -> c.endsWithStage = true, "80808001"),
                field("held up", c -> c.heldUpUntil = OptionalLong.of(1001), "80808002 02"),
                field("occurrence", c -> c.occurrence = 3, "80808004 06"),
                field("used when due", c -> c.usedWhenDue = OptionalLong.of(5), "80808008 0a"),
                field("caught up", c -> c.caughtUp = true, "80808010"),
                field(
                        "several, in the order of their bits",
                        c -> {
                            c.trace = "t";
                            c.sequence = OptionalLong.of(4);
                            c.payload = Blob.of("p");
                        },
                        "46 08 02 'p' 02 't'"));
    }

    @ParameterizedTest
    @MethodSource("fields")
    void aFieldKeepsItsBytes(Countdown countdown, String body) {
        String bytes = hex(body);
        String written = hex(DUE + "00 00 00") + "%06x".formatted(bytes.length() / 2) + bytes;
        boolean isDead = countdown.state == Countdown.State.DEAD;
        String record = hex(isDead ? "06" + NO_NUMBERS + "04" + written : "04" + NO_NUMBERS + written + "03");
        Entry entry = entry(e -> (isDead ? e.deadLetters : e.owed).add(countdown));

        assertThat(hex(RecordCodec.encode(entry))).isEqualTo(record);
        assertThat(RecordCodec.decode(HexFormat.of().parseHex(record), 0)).isEqualTo(entry);
    }

    @Test
    void everyFieldOfACountdownIsPinned() throws IllegalAccessException {
        List<String> unpinned = new ArrayList<>();
        for (Field field : Countdown.class.getFields()) {
            boolean isSet = false;
            for (Arguments each : fields().toList()) {
                isSet |= !Objects.equals(field.get(each.get()[0]), field.get(new Countdown()));
            }
            if (!isSet) {
                unpinned.add(field.getName());
            }
        }
        assertThat(unpinned)
                .as("those outside the body")
                .containsExactlyInAnyOrder("lease", "stage", "group", "stageDeadlines");
    }

    @Test
    void theDeadlinesOfStagesComeFirstInTheBodyAndHaveMembers() {
        Entry entry = new Entry();
        entry.current = due(c -> c.stageDeadlines = Map.of("b", 2000L));

        assertThat(HexFormat.of().formatHex(CountdownCodec.afterTimes(entry.current, 1000, Set.of("b"))))
                .isEqualTo("000000" + "80000d" + "0162" + "01" + "00000000000003e8" + "00" + "00");
        assertThat(HexFormat.of().formatHex(RecordCodec.encode(entry)))
                .endsWith("0162" + "00" + "00000000000007d0" + "0000");
        assertThat(IndexMembers.of(entry, new byte[] {'a'}))
                .map(HexFormat.of()::formatHex)
                .containsExactly("fd62ff" + "ff70" + "000000000007d0" + "00" + "61");
    }

    static Stream<Arguments> entries() {
        Countdown deadLetter = due(c -> c.die("no", 1030));
        String dead = DUE + "00 00 00 000007 808006 3c 04 'no'";
        return Stream.of(
                stored("plain", e -> e.current = due(c -> {}), null, 1000L),
                stored(
                        "numbers",
                        e -> {
                            e.numbers =
                                    new Numbers(OptionalLong.of(4), OptionalLong.of(-1), OptionalLong.empty(), false);
                            e.forgetAt = 2000;
                        },
                        "01 01 8000000000000004 01 7fffffffffffffff" + AT_2000,
                        -2 * BAND + 2000),
                stored(
                        "waiting, with a successor",
                        e -> {
                            e.current = due(c -> {
                                c.stage = "warn";
                                c.group = "acme";
                            });
                            e.successor = due(c -> {});
                        },
                        "02" + NO_NUMBERS + DUE + "04 'warn' 04 'acme' 00 000001 00" + BARE,
                        null,
                        "'acme' ff 'W'" + AT_1000 + "00 'id'",
                        "ff 'W'" + AT_1000 + "00 'id'"),
                stored(
                        "limited",
                        e -> e.current = due(c -> c.lifetimeEnd = OptionalLong.of(1050)),
                        "03" + NO_NUMBERS + DUE + "00 00 00 000003 8002 64",
                        1000L),
                stored(
                        "with an attached payload",
                        e -> e.current = due(c -> c.payload = new Blob(null, DIGEST)),
                        "04" + NO_NUMBERS + DUE + "00 00 28 '" + DIGEST + "' 000001 00 01",
                        1000L),
                stored(
                        "retrying",
                        e -> e.current = due(c -> {
                            c.state = Countdown.State.RETRYING;
                            c.retryAt = 2000;
                            c.group = "g";
                        }),
                        "04" + NO_NUMBERS + DUE + "00 01 'g' 00 000005 808001 d00f 01",
                        null,
                        "'g' ff 'R'" + AT_2000 + "00 'id'",
                        "ff 'R'" + AT_2000 + "00 'id'"),
                stored(
                        "paused, by a number",
                        e -> {
                            e.current = due(c -> c.pausedAt = OptionalLong.of(999));
                            e.numbers =
                                    new Numbers(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.of(5), true);
                        },
                        "04" + NO_NUMBERS + DUE + "00 00 00 000003 8020 01 01 06 0a",
                        null,
                        "ff 'h' 00000000000001 00 'id'"),
                stored(
                        "in a lane",
                        e -> e.current = due(c -> {
                            c.stage = "warn";
                            c.ticket = 1024;
                        }),
                        "04" + NO_NUMBERS + DUE + "04 'warn' 00 00 000004 8010 8010 01",
                        null,
                        "fe 'warn' ff ff" + AT_1000 + "00000000000400 ff 'p'" + AT_1000 + "02 0400 'id'",
                        "ff 'p'" + AT_1000 + "02 0400 'id'"),
                stored(
                        "in the lane of suspects",
                        e -> e.current = due(c -> {
                            c.state = Countdown.State.RETRYING;
                            c.retryAt = 2000;
                            c.attempts = 2;
                        }),
                        "04" + NO_NUMBERS + DUE + "00 00 00 000007 80c001 04 00 d00f 01",
                        null,
                        "fe '!' ff ff" + AT_2000 + "00000000000000 ff 'r'" + AT_2000 + "00 'id'",
                        "ff 'r'" + AT_2000 + "00 'id'"),
                stored(
                        "owed, before the current one",
                        e -> {
                            e.owed.add(due(c -> {}));
                            e.current = due(c -> {});
                            e.deadLetters.add(deadLetter);
                            e.successor = due(c -> c.group = "g");
                            e.restsOn = OptionalLong.of(4);
                        },
                        "04" + NO_NUMBERS + BARE + "03 01" + BARE + "04" + dead + "02" + DUE
                                + "00 01 'g' 00 000001 00 05 08",
                        1000L,
                        "'g' ff 's' 00000000000000 00 'id'",
                        "ff 'd' 00000000000406 03 03e800 'id'",
                        "ff 'p'" + AT_1000 + "01 01 'id'"),
                stored(
                        "over",
                        e -> {
                            e.numbers =
                                    new Numbers(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.of(6), false);
                            e.fired = new Entry.Fired("close", 1000, 1, 2000);
                            e.forgetAt = 2000;
                        },
                        "05" + NO_NUMBERS + "07 0c 08 05 'close'" + AT_1000 + "02" + AT_2000 + "09" + AT_2000,
                        -2 * BAND + 2000),
                stored(
                        "two dead letters",
                        e -> e.deadLetters.addAll(List.of(deadLetter, deadLetter.copy())),
                        "06" + NO_NUMBERS + "04" + dead + "04" + dead,
                        null,
                        "ff 'd' 00000000000406 03 03e800 'id'",
                        "ff 'd' 00000000000406 03 03e801 'id'"),
                stored(
                        "held",
                        e -> e.current = due(c -> {
                            c.lease = new Lease("token", 2000, true, true, false);
                            c.group = "g";
                        }),
                        "08 03 05 'token' 04" + NO_NUMBERS + DUE + "00 01 'g' 00 000001 00 01",
                        -BAND + 2000,
                        "'g' ff 'f' 00000000000000 00 'id'"),
                stored(
                        "held provisionally",
                        e -> e.current = due(c -> c.lease = new Lease("t", 2000, false, false, true)),
                        "08 04 01 't' 04" + NO_NUMBERS + BARE + "01",
                        -BAND + 2000));
    }

    @ParameterizedTest
    @MethodSource("entries")
    void anEntryKeepsItsRecordItsScoreAndItsMembers(Entry entry, String record, Long score, List<String> members) {
        Placement placement = Placement.of(entry);
        byte[] bytes = HexFormat.of().parseHex(hex(Objects.toString(record, "")));

        assertThat(hex(RecordCodec.encode(entry))).isEqualTo(hex(bytes));
        assertThat(placement == null ? null : Scores.of(placement.band(), placement.time()))
                .isEqualTo(score);
        assertThat(IndexMembers.of(entry, "id".getBytes(UTF_8)).stream().map(StoredFormatTest::hex))
                .containsExactlyElementsOf(
                        members.stream().map(StoredFormatTest::hex).toList());
        assertThat(StoredEntry.read(bytes, Objects.toString(score, "").getBytes(UTF_8), 0)
                        .entry())
                .isEqualTo(entry);
    }

    @Test
    void aTimerHasSevenKeysAndAPlainOneIsOnlyAScore() {
        instance();

        timers.start("a", ofMinutes(5));

        assertThat(redis.keys(key("*")))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of("schedule", "records", "index", "groups", "attachments", "history", "history-ends")
                                .map(this::key)
                                .toList());
        assertThat(redis.zscore(key("schedule"), "a")).isEqualTo(1_893_456_300_000_000.0);
        assertThat(redis.zrange(key("schedule"), 0, -1)).containsExactly("a", "");
        assertThat(redis.hkeys(key("records"))).containsExactly("");
        assertThat(redis.hget(prefix + "{0-552}:meta", "layout")).isEqualTo("2/1");
    }

    @Test
    void aScriptCountsABodyFromTheStart() {
        instance("max-lifetime=10m");

        timers.start("a", defaults().timeout(ofMinutes(5)).sequence(4).group("g"));

        assertThat(hashField("records", "'a'"))
                .isEqualTo(hex(
                        "03 01 8000000000000004" + NO_NUMBER + NOW + IN_5M + "00 01 'g' 00 000008 8202 08 80989abc04"));
        assertThat(inHex("redis.call('ZRANGE', KEYS[1], 1, 1)[1]", "index", ""))
                .isEqualTo(hex("'g' ff 'W'" + IN_5M + "00 'a'"));
    }

    @Test
    void aClaimPutsItsLeaseBeforeTheRecord() {
        Instance instance = instance();
        timers.start("a", ofMinutes(0));

        instance.store()
                .poll(Polls.of(
                        instance.definition("default"), 0, Set.of("timeout"), List.of(), 1, "token", ofMinutes(5)))
                .join();

        assertThat(hashField("records", "'a'")).isEqualTo(hex("07 00 05 'token' 00" + NOW));
        assertThat(redis.zscore(key("schedule"), "a")).isEqualTo(1_893_456_300_000_000.0 - BAND);
    }

    @Test
    void aPayloadOfOverAKibibyteIsAttachedUnderItsDigest() {
        instance();

        timers.start("a", defaults().payload(LARGE.getBytes(UTF_8)));
        timers.start("b", defaults().payload(LARGE.substring(1).getBytes(UTF_8)));

        assertThat(hashField("attachments", "'a' ff '" + DIGEST + "'")).isEqualTo(hex("'" + LARGE + "'"));
        assertThat(redis.hlen(key("attachments"))).isEqualTo(2);
    }

    @Test
    void aHistoryKeepsItsBytes() {
        instance("keep-history=5m");

        timers.start("a", defaults().timeout(ofMinutes(5)).sequence(4));
        timers.stop("a", 3);

        String name = admin.history("a").get(0).instance();
        String instance = "%02x '%s'".formatted(name.length(), name);
        String started = hex("07 'started'" + NOW + IN_5M + "00 01 8000000000000004" + instance + "0000");
        String stale = hex("05 'stale'" + NOW + IN_5M + "00 01 8000000000000003" + instance + "000b 'a late stop'");
        assertThat(hashField("history", "'a'"))
                .isEqualTo(hex("00000011e1a300 02 01")
                        + "%04x%s%04x%s".formatted(started.length() / 2, started, stale.length() / 2, stale));
        assertThat(redis.zscore(key("history-ends"), "a")).isEqualTo(1_893_456_300_000_000.0);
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

        assertThat(redis.zscore(prefix + "{" + tag + "}:of-" + shards + ":default:schedule", session))
                .isNotNull();
    }

    @Test
    void aNamespaceIsEscapedInKeys() {
        instance("namespace=" + namespace + "%:{}");

        timers.start("a");

        assertThat(redis.hget("session-timer:" + namespace + "%25%3A%7B%7D:{0-552}:meta", "layout"))
                .isEqualTo("2/1");
    }

    @Test
    void theEventIdKeepsItsRecipe() {
        assertThat(EventIds.of("chat:é1", Definitions.timer("idle", ""), "a:😀", "warn", 1, 1_893_456_180_000_000L))
                .isEqualTo("0dbd1f87-1414-331a-8a38-01dd9bf29121");
    }

    @ParameterizedTest
    @CsvSource({"3/4, Upgrade the starter", "2/16, 16 shards"})
    void aNewerFormatOrAnotherShardCountIsRefusedAndLeftAsItIs(String layout, String reason) {
        redis.hset(prefix + "{0-552}:meta", "layout", layout);
        Instance instance = instance("shards=4");

        assertThatThrownBy(((RedisTimerStore) instance.store())::verify).hasMessageContaining(reason);
        for (String session : sessions(8)) {
            assertThatThrownBy(() -> timers.start(session))
                    .isInstanceOf(SessionTimerException.class)
                    .hasMessageContaining(reason);
        }
        assertThat(redis.keys(prefix + "*")).containsExactly(prefix + "{0-552}:meta");
        assertThat(redis.hgetall(prefix + "{0-552}:meta")).isEqualTo(Map.of("layout", layout));
    }

    @Test
    void aShardThatANewerReleaseTakesOverIsRefusedFromThenOn() {
        instance();
        timers.start("a");

        redis.hset(prefix + "{0-552}:meta", "layout", "3/1");

        assertThatThrownBy(() -> timers.stop("a")).hasMessageContaining("format '3'");
        assertThat(redis.zscore(key("schedule"), "a")).isNotNull();
    }

    private String key(String kind) {
        return prefix + "{0-552}:of-1:default:" + kind;
    }

    private String hashField(String kind, String name) {
        return inHex("redis.call('HGET', KEYS[1], name)", kind, hex(name));
    }

    /** The connection carries only text, so Redis converts the bytes. */
    private String inHex(String expression, String kind, String name) {
        String script = """
                local name = ARGV[1]:gsub('..', function(pair) return string.char(tonumber(pair, 16)) end)
                return ((%s):gsub('.', function(byte) return string.format('%%02x', byte:byte()) end))
                """.formatted(expression);
        return redis.eval(script, ScriptOutputType.VALUE, new String[] {key(kind)}, name);
    }

    private static Arguments field(String name, Consumer<Countdown> change, String body) {
        return argumentSet(name, due(change), body);
    }

    private static Arguments stored(String name, Consumer<Entry> change, String record, Long score, String... members) {
        return argumentSet(name, entry(change), record, score, List.of(members));
    }

    private static Countdown due(Consumer<Countdown> change) {
        Countdown countdown = new Countdown();
        countdown.dueAt = 1000;
        change.accept(countdown);
        return countdown;
    }

    private static Entry entry(Consumer<Entry> change) {
        Entry entry = new Entry();
        change.accept(entry);
        return entry;
    }

    private static String hex(String written) {
        return Pattern.compile("'([^']*)'")
                .matcher(written)
                .replaceAll(text -> hex(text.group(1).getBytes(UTF_8)))
                .replace(" ", "");
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? "" : HexFormat.of().formatHex(bytes);
    }
}
