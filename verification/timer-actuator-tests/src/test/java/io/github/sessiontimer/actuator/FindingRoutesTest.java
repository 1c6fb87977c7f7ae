package io.github.sessiontimer.actuator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.actuator.Host.Answer;
import io.github.sessiontimer.testing.RedisExtension;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The endpoint's lists, counts, histories and bulk actions, on a host that has granted write access. */
class FindingRoutesTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        host = new Host(Host.builder(redis.properties())
                .properties(Host.documented("access"))
                .properties(
                        "session-timer.shards=4",
                        "session-timer.keep-history=1h",
                        "session-timer.namespace=finding",
                        "session-timer.timers.reply.stages-from=start",
                        "session-timer.timers.reply.stages[0].name=remind",
                        "session-timer.timers.reply.stages[0].after=3h",
                        "session-timer.timers.reply.stages[1].name=breach",
                        "session-timer.timers.reply.stages[1].after=4h")
                .run());
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void anSlaShowsItsTimeUsedAndIsListedByItsBreach() throws Exception {
        Instant opened = Instant.now().minusSeconds(600).truncatedTo(ChronoUnit.SECONDS);
        StartOptions backdated = StartOptions.defaults().startedAt(opened);
        host.timer("reply").start("early reminder", backdated.stage("remind", Duration.ofHours(1)));
        host.timer("reply").start("early breach", backdated.stage("breach", Duration.ofMinutes(200)));

        Answer session = host.get("sessiontimers/session?id=early+breach");
        assertThat(((Number) session.at("timers.reply.usedSeconds")).doubleValue())
                .isBetween(599.0, 660.0);
        assertThat(session.at("timers.reply.deadlines"))
                .isEqualTo(Map.of(
                        "remind",
                        opened.plusSeconds(10_800).toString(),
                        "breach",
                        opened.plusSeconds(12_000).toString()));
        assertThat(host.get("sessiontimers/reply/timers?stage=breach").at("entries[*].sessionId"))
                .isEqualTo(List.of("early breach", "early reminder"));
        assertThat(host.get("sessiontimers/reply/count?stage=breach&dueBefore=" + opened.plusSeconds(13_000))
                        .at("count"))
                .isEqualTo(1);
        assertThat(host.get("sessiontimers/reply/timers?stage=nope").body()).contains("remind, breach");
    }

    @Test
    void aGroupIsListedCountedAndStopped() throws Exception {
        StartOptions options = StartOptions.defaults().group("a, b & c").payload("secret");
        for (int i = 1; i <= 4; i++) {
            host.timer("unheard").start("ticket/" + i, options.timeout(Duration.ofHours(i)));
        }
        host.timer("idle").start("ticket/1", options);
        host.timer("idle").pause("ticket/1");
        String group = "a%2C+b+%26+c";
        String list = "sessiontimers/unheard/timers?limit=3&state=&group=" + group;

        Answer first = host.get(list);
        assertThat(first.at("entries[*].sessionId")).isEqualTo(List.of("ticket/1", "ticket/2", "ticket/3"));
        assertThat(first.at("entries[0]['group','state','stage']"))
                .isEqualTo(Map.of("group", "a, b & c", "state", "PENDING", "stage", "timeout"));
        assertThat(first.body()).doesNotContain("secret");
        Answer last = host.get(list + "&after=" + first.at("next"));
        assertThat(last.at("entries[*].sessionId")).isEqualTo(List.of("ticket/4"));
        assertThat(last.body()).doesNotContain("\"next\":\"");

        String soon =
                Instant.now().plusSeconds(9000).atOffset(ZoneOffset.ofHours(2)).toString();
        assertThat(host.get("sessiontimers/unheard/count?dueBefore=" + soon).at("count"))
                .isEqualTo(2);
        assertThat(host.get("sessiontimers/idle/count?state=Paused").at("count"))
                .isEqualTo(1);
        assertThat(host.get("sessiontimers").at("timers.idle.paused")).isEqualTo(1);
        await().atMost(MAX_WAIT).until(() -> host.metric("session_timer_paused{timer=\"idle\"}") == 1);
        assertThat(host.get("sessiontimers/group?id=" + group).at("count")).isEqualTo(5);

        assertThat(host.post("sessiontimers", Map.of("action", "stop-group", "group", "a, b & c"))
                        .at("changed"))
                .isEqualTo(5);
        assertThat(host.get("sessiontimers/history?id=ticket%2F1").at("history[?(@.timer == 'idle')].action"))
                .isEqualTo(List.of("started", "paused", "stopped"));
    }

    @Test
    void allDeadLettersAreReplayedOrDiscarded() throws Exception {
        List.of("a", "b", "c").forEach(id -> host.timer("flaky").start(id, Duration.ZERO));
        awaitDeadLetters("flaky", 3);
        assertThat(host.get("sessiontimers/flaky/timers?state=dead").at("entries[0].error"))
                .asString()
                .contains("The database is away");
        host.application().mended.add("a");

        assertThat(host.post("sessiontimers/flaky/dead-letters", Map.of("action", "replay-all"))
                        .at("changed"))
                .isEqualTo(3);
        awaitDeadLetters("flaky", 2);
        assertThat(host.post("sessiontimers/flaky/dead-letters", Map.of("action", "discard-all"))
                        .at("changed"))
                .isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "/flaky/dead-letters, discard-all, sessionId",
        "/flaky/dead-letters, discard, group",
        "/flaky/dead-letters, replay, group",
        "/flaky/session, stop, group",
        "'', suspend-group, timer",
        "'', resume-group, sessionId",
        "/flaky, suspend, group",
        "/flaky/dead-letters, discard, diedBy",
        "'', erase, timer",
        "'', erase, group",
        "'', stop-session, timer",
        "'', stop-session, group",
        "'', stop-group, timer",
        "'', stop-group, sessionId"
    })
    void aFieldThatCannotNarrowAnActionIsRefused(String path, String action, String field) throws Exception {
        Answer answer = host.post("sessiontimers" + path, Map.of("action", action, field, "acme"));

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.at("error")).asString().contains("takes no '" + field + "'");
    }

    @Test
    void anErrorThatQuotesThePayloadIsCutShort() throws Exception {
        host.timer("numbers").start("n", StartOptions.defaults().payload("secret"));
        awaitDeadLetters("numbers", 1);

        for (String path : List.of("numbers/timers?state=dead", "history?id=n")) {
            assertThat(host.get("sessiontimers/" + path).body())
                    .contains("cannot be read")
                    .doesNotContain("secret");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            idle/timers?after=nonsense        | The cursor is damaged
            idle/timers?state=waiting         | Unknown state 'waiting'
            idle/count?state=fired            | The state FIRED
            idle/timers?limit=0               | The limit is 0
            idle/timers?limit=1001            | The limit is 1001
            idle/timers?limit=many            | The limit is 'many'
            idle/timers?dueBefore=2027-03-26  | dueBefore is '2027-03-26'
            idle/timers?order=longest         | has no order 'longest'
            idle/timers?state=paused&order=up | has no order 'up'
            idle/timers?state=paused&order=longest&after=abcd | The cursor is damaged
            idel/timers                       | Unknown timer 'idel'
            history                           | 'id' is missing
            group?id=                         | The group is empty
            """)
    void badInputIsNamed(String path, String error) throws Exception {
        Answer answer = host.get("sessiontimers/" + path);

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.at("error")).asString().contains(error);
    }

    private static void awaitDeadLetters(String timer, int count) {
        await().atMost(MAX_WAIT)
                .until(() -> host.get("sessiontimers/" + timer + "/count?state=dead")
                        .at("count")
                        .equals(count));
    }
}
