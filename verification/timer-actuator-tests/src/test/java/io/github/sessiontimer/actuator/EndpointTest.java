package io.github.sessiontimer.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.DOUBLE;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.awaitility.Awaitility.await;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.actuator.Host.Answer;
import io.github.sessiontimer.testing.RedisExtension;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A host that has granted write access. */
class EndpointTest {

    @RegisterExtension
    static final RedisExtension redis = new RedisExtension();

    private static final Duration MAX_WAIT = Duration.ofSeconds(30);

    private static Host host;

    @BeforeAll
    static void start() throws Exception {
        host = new Host(Host.builder(redis.properties())
                .properties(Host.documented("access"))
                .properties("spring.jackson.property-naming-strategy=SNAKE_CASE", "session-timer.shards=4")
                .run());
    }

    @AfterAll
    static void stop() {
        host.close();
    }

    @Test
    void aSuspensionShowsAsTheCauseOfTheBacklogUntilItIsEnded() throws Exception {
        assertThat(host.post("sessiontimers/default", Map.of("action", "suspend"))
                        .status())
                .isEqualTo(204);
        host.timer("default").start("held", Duration.ZERO);
        host.timer("default").start("later", Duration.ofHours(1));
        await().atMost(MAX_WAIT).until(() -> host.metric("session_timer_overdue_seconds{timer=\"default\"}") > 0);

        Answer overview = host.get("sessiontimers");
        assertThat(overview.at("namespace")).isEqualTo("chat");
        assertThat(overview.at("shards")).isEqualTo(4);
        assertThat(overview.at("timers.default.pending")).isEqualTo(2);
        assertThat(overview.at("timers.default.backlog")).isEqualTo(1);
        assertThat(overview.at("timers.default.overdueSeconds"))
                .asInstanceOf(DOUBLE)
                .isPositive();
        assertThat(overview.at("timers.default.suspended")).isEqualTo(true);
        assertThat(overview.at("timers.default.notes[0]")).asString().contains("suspended");
        assertThat(host.metric("session_timer_suspended{timer=\"default\"}")).isEqualTo(1);
        assertThat(host.application().handled).doesNotContain("held");

        host.post("sessiontimers/default", Map.of("action", "resume"));
        await().atMost(MAX_WAIT).until(() -> host.application().handled.contains("held"));
        assertThat(host.get("sessiontimers").at("timers.default.suspended")).isEqualTo(false);
    }

    @Test
    void theOverviewNamesTheListenersAndAStageThatHasNone() throws Exception {
        host.timer("unheard").start("forgotten", Duration.ZERO);

        Answer overview = host.get("sessiontimers");

        assertThat(overview.at("timers.idle.listeners.close"))
                .isEqualTo(List.of(Host.Application.class.getName() + ".onIdle"));
        assertThat(overview.at("timers.unheard.listeners.timeout")).isEqualTo(List.of());
        assertThat(overview.at("timers.unheard.notes"))
                .isEqualTo(List.of("Nothing in this instance listens to the stage 'timeout'."));
    }

    static Stream<String> sessionIds() {
        return Stream.of("plain", "..", "a/b\\c;d", " a,b&id=c+d %2F?#", "客户 🙂\n\"<b>", "x".repeat(512));
    }

    @ParameterizedTest
    @MethodSource("sessionIds")
    void anySessionIsFoundAndItsPayloadIsNotShown(String id) throws Exception {
        host.timer("idle").start(id, StartOptions.defaults().payload("secret"));

        Answer session = host.get("sessiontimers/session?id=" + URLEncoder.encode(id, UTF_8));

        assertThat(session.at("sessionId")).isEqualTo(id);
        assertThat(session.at("timers.*.state")).isEqualTo(List.of("PENDING"));
        assertThat(session.at("timers.idle.stage")).isEqualTo("warn");
        assertThat(session.at("timers.idle.remainingSeconds"))
                .asInstanceOf(DOUBLE)
                .isBetween(3500.0, 3600.0);
        assertThat(session.body()).doesNotContain("secret");
    }

    @Test
    void deadLettersArePagedWithoutPayloadsAndCanBeReplayedOrDiscarded() throws Exception {
        List<String> ids = IntStream.range(0, 53).mapToObj(n -> "chat/" + n).toList();
        StartOptions now = StartOptions.defaults().timeout(Duration.ZERO).payload("secret");
        ids.forEach(id -> host.timer("flaky").start(id, now));
        String path = "sessiontimers/flaky/dead-letters";
        await().atMost(MAX_WAIT).until(() -> host.get(path).at("total").equals(53));

        Answer first = host.get(path);
        List<Object> listed = new ArrayList<>((List<?>) first.at("deadLetters[*].sessionId"));
        assertThat(listed).hasSize(50);
        listed.addAll((List<?>) host.get(path + "/1").at("deadLetters[*].sessionId"));
        assertThat(listed).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(host.get(path + "/2").at("deadLetters")).asInstanceOf(LIST).isEmpty();
        assertThat(first.at("deadLetters[0].error")).asString().contains("The database is away");
        assertThat(first.body()).doesNotContain("payload", "secret");

        host.application().mended.add("chat/1");
        assertThat(host.post(path, Map.of("action", "replay", "sessionId", "chat/1"))
                        .status())
                .isEqualTo(204);
        await().atMost(MAX_WAIT).until(() -> host.application().handled.contains("chat/1"));

        Map<String, String> discard = Map.of("action", "discard", "sessionId", "chat/2");
        assertThat(host.post(path, discard).status()).isEqualTo(204);
        assertThat(host.post(path, discard).status()).isEqualTo(404);
        assertThat(host.timer("flaky").status("chat/2")).isEmpty();
        assertThat(host.timer("flaky").status("chat/3").map(TimerStatus::state)).contains(TimerStatus.State.DEAD);
    }

    @Test
    void anErrorOfTheJsonParserDoesNotQuoteThePayload() throws Exception {
        host.timer("numbers").start("chat", StartOptions.defaults().payload("\"secret\""));
        String path = "sessiontimers/numbers/dead-letters";
        await().atMost(MAX_WAIT).until(() -> host.get(path).at("total").equals(1));

        assertThat(host.get(path).at("deadLetters[0].error"))
                .asString()
                .endsWith("The payload cannot be read as java.lang.Integer")
                .doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({
        "session?id=,                   400, 1 to 512 bytes",
        "session,                       400, The query parameter 'id' is missing",
        "sesion?id=a,                   404, Here it is 'session'",
        "flakey/dead-letters,           400, Declared under session-timer.timers",
        "flaky/letters,                 404, Here it is 'dead-letters'",
        "flaky/dead-letters/-1,         400, counted from 0",
        "flaky/dead-letters/x,          400, The page 'x' is not a whole number",
        "flaky/dead-letters/9999999999, 400, from 0 to 2147483647"
    })
    void aBadReadIsTheCallersError(String path, int status, String advice) throws Exception {
        Answer answer = host.get("sessiontimers/" + path);

        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.body()).contains(advice);
    }

    @Test
    void aBadWriteIsTheCallersError() throws Exception {
        String letters = "sessiontimers/flaky/dead-letters";

        assertThat(List.of(
                        host.post("sessiontimers/flaky", Map.of()),
                        host.post("sessiontimers/flaky", Map.of("action", "pause")),
                        host.post("sessiontimers/flakey", Map.of("action", "suspend")),
                        host.post(letters, Map.of("action", "replay")),
                        host.post(letters, Map.of("action", "retry", "sessionId", "a")),
                        host.post(letters, Map.of("action", "replay", "sessionId", "x".repeat(513)))))
                .allMatch(answer -> answer.status() == 400)
                .zipSatisfy(
                        List.of(
                                "'action' is missing",
                                "suspend or resume",
                                "Unknown timer 'flakey'",
                                "'sessionId' is missing",
                                "replay or discard",
                                "1 to 512 bytes"),
                        (answer, reason) -> assertThat(answer.body()).contains(reason));
        assertThat(host.post("sessiontimers/flaky/sesion", Map.of("action", "fire-now"))
                        .at("error"))
                .isEqualTo("Unknown path segment 'sesion'. Here it is 'dead-letters' or 'session'.");
    }

    @Test
    void anOperatorMovesADeadlineAndFiresATimer() throws Exception {
        host.timer("default").start("moved", Duration.ofHours(1));
        Instant deadline = Instant.now().plus(Duration.ofDays(2)).truncatedTo(ChronoUnit.SECONDS);

        assertThat(changeSession("reschedule", "remaining", " 5 h").status()).isEqualTo(204);
        assertThat(host.timer("default").status("moved").orElseThrow().remaining())
                .isBetween(Duration.ofHours(4), Duration.ofHours(5));
        assertThat(changeSession("reschedule", "deadline", deadline.toString()).status())
                .isEqualTo(204);
        assertThat(changeSession("reschedule", "remaining", "90").at("error"))
                .asString()
                .contains("'90'", "unit");
        assertThat(changeSession("reschedule", "deadline", "2031-01-01T10:00").status())
                .isEqualTo(400);
        assertThat(changeSession("reschedule", "timeout", "1h").at("error"))
                .asString()
                .contains("'remaining'");
        assertThat(host.timer("default").status("moved").orElseThrow().dueAt()).isEqualTo(deadline);

        Map<String, String> fire = Map.of("action", "fire-now", "sessionId", "moved");
        assertThat(host.post("sessiontimers/default/session", fire).status()).isEqualTo(204);
        await().atMost(MAX_WAIT).until(() -> host.application().handled.contains("moved"));
        assertThat(host.post("sessiontimers/default/session", fire).status()).isEqualTo(404);
    }

    private static Answer changeSession(String action, String field, String value) throws Exception {
        return host.post("sessiontimers/default/session", Map.of("action", action, "sessionId", "moved", field, value));
    }
}
