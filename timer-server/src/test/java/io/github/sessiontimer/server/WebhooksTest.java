package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.URL_KEY;
import static io.github.sessiontimer.server.Server.actuator;
import static io.github.sessiontimer.server.Server.awaitEnd;
import static io.github.sessiontimer.server.Server.awaitState;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.receiver;
import static io.github.sessiontimer.server.Server.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.sessiontimer.server.Receiver.Hook;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhooksTest {

    private final String id = newId();

    private Hook fire(String timer) throws InterruptedException {
        post("/timers/" + timer + "/start", "{'sessionId': '%s', 'timeout': '0s'}", id);
        return receiver.next(id);
    }

    private String errorOfDeadLetter(String timer) {
        awaitState(timer, id, "dead");
        return actuator("/sessiontimers/session?id=" + id)
                .json()
                .at("/deadLetters/" + timer + "/0/error")
                .asString();
    }

    @Test
    void aTimeoutHasTheEventsValuesAndGoesToTheConfiguredAddress() throws Exception {
        Hook hook = fire("idle");

        assertThat(hook.exchange().getRequestURI()).hasToString("/timeouts?key=" + URL_KEY);
        assertThat(hook.exchange().getRequestHeaders().getFirst("Content-Type")).isEqualTo("application/json");
        String expected =
                "{'type':'timer.timeout','timestamp':'%1$s','data':{'sessionId':'%2$s','timer':'idle','stage':'timeout',"
                        + "'eventId':'%3$s','dueAt':'%1$s','attempt':1,'isLastAttempt':false,'occurrence':1,'deadlines':{'timeout':'%1$s'}}}";
        String webhookId = hook.exchange().getRequestHeaders().getFirst("webhook-id");
        assertThat(hook.body())
                .isEqualTo(
                        expected.replace('\'', '"').formatted(status("idle", id).text("dueAt"), id, webhookId));
        hook.acknowledge();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "OK", "{}", "[1]", "{\"snooze\": null}", "{\"a\": {\"snooze\": \"1h\"}}"})
    void anyOtherBodyOfASuccessHandlesIt(String body) throws Exception {
        fire("idle").answer(200, body);
        awaitEnd("idle", id);
    }

    @Test
    void aSnoozeFiresItAgainLater() throws Exception {
        fire("idle").answer(200, "{\"ok\": true, \"snooze\": \"10m\"}");
        awaitState("idle", id, "pending");
        assertThat(Duration.parse(status("idle", id).text("remaining")))
                .isBetween(Duration.ofMinutes(8), Duration.ofMinutes(10));
    }

    @Test
    void aSnoozeWithoutAUnitIsAFailure() throws Exception {
        fire("idle").answer(200, "{\"snooze\": 600}");
        receiver.next(id).answer(200, "{\"snooze\": \"600\"}");
        assertThat(errorOfDeadLetter("idle")).contains("a snooze that is no duration");
    }

    @Test
    void goneMakesADeadLetterAtOnce() throws Exception {
        fire("idle").answer(410, "");
        assertThat(errorOfDeadLetter("idle")).contains(receiver.url() + " answered 410");
        assertThat(status("idle", id).text("attempt")).isEqualTo("1");
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 503})
    void retryAfterSetsTheWait(int code) throws Exception {
        String inAnHour = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
        fire("idle").answer(code, "", "Retry-After", code == 429 ? "3600" : inAnHour);

        awaitState("idle", id, "retrying");
        assertThat(Duration.parse(status("idle", id).text("remaining")))
                .isBetween(Duration.ofMinutes(58), Duration.ofMinutes(61));
    }

    @ParameterizedTest
    @CsvSource({
        "500, Retry-After, 3600",
        "503, Retry-After, soon",
        "404, Server, none",
        "307, Location, /elsewhere",
        "302, Location, /elsewhere"
    })
    void anythingElseIsRetriedWithTheBackoffAndTheSameId(int code, String header, String value) throws Exception {
        Hook first = fire("idle");
        first.answer(code, "", header, value);

        Hook second = receiver.next(id).acknowledge();
        assertThat(second.exchange().getRequestURI().getPath()).isEqualTo("/timeouts");
        assertThat(second.body()).contains(first.text("eventId"), "\"attempt\":2,\"isLastAttempt\":true");
        awaitEnd("idle", id);
    }

    @Test
    void aKeptConnectionThatIsClosedUsesNoAttemptButANewOneDoes() throws Exception {
        Hook kept = fireOnKeptConnection();
        kept.exchange().close();

        Hook again = receiver.next(id);
        assertThat(again.body()).isEqualTo(kept.body()).contains("\"attempt\":1");
        again.exchange().close();

        assertThat(receiver.next(id).acknowledge().text("attempt")).isEqualTo("2");
        awaitEnd("idle", id);
    }

    @Test
    void anAnswerThatBreaksOffUsesAnAttempt() throws Exception {
        Hook kept = fireOnKeptConnection();
        kept.exchange().sendResponseHeaders(200, 100);
        kept.exchange().getResponseBody().flush();
        kept.exchange().close();

        assertThat(receiver.next(id).acknowledge().text("attempt")).isEqualTo("2");
        awaitEnd("idle", id);
    }

    private Hook fireOnKeptConnection() throws Exception {
        Set<InetSocketAddress> used = new HashSet<>();
        Hook hook = fire("idle");
        while (used.add(hook.exchange().getRemoteAddress())) {
            hook.acknowledge();
            awaitEnd("idle", id);
            hook = fire("idle");
        }
        return hook;
    }

    @Test
    void noAnswerInTimeIsAFailureAndSoIsABodyThatNeverEnds() throws Exception {
        Hook silent = fire("hasty");
        Hook trickling = receiver.next(id);
        trickling.exchange().sendResponseHeaders(200, 0);
        assertThatThrownBy(() -> writeForever(trickling, new byte[1], Duration.ofMillis(50)))
                .isInstanceOf(IOException.class);

        assertThat(errorOfDeadLetter("hasty")).contains("did not answer within 1000 ms");
        silent.exchange().close();
    }

    @ParameterizedTest
    @CsvSource({"200, ''", "410, dead"})
    void anEndlessAnswerIsCutOffAndItsStatusCounts(int code, String state) throws Exception {
        Hook hook = fire("slow");
        hook.exchange().sendResponseHeaders(code, 0);

        assertThatThrownBy(() -> writeForever(hook, new byte[1 << 16], Duration.ZERO))
                .isInstanceOf(IOException.class);
        awaitState("slow", id, state);
    }

    private static void writeForever(Hook hook, byte[] chunk, Duration pause) throws IOException, InterruptedException {
        for (int i = 0; i < 1000; i++) {
            hook.exchange().getResponseBody().write(chunk);
            hook.exchange().getResponseBody().flush();
            Thread.sleep(pause.toMillis());
        }
    }
}
