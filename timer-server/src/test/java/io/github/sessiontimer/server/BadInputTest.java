package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.ALL_TOKEN;
import static io.github.sessiontimer.server.Server.get;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.request;
import static io.github.sessiontimer.server.Server.send;
import static io.github.sessiontimer.server.Server.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.server.Server.Answer;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {

    private final String id = newId();

    private void assertRefused(Answer answer, String field, String cause) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(400);
        assertThat(answer.contentType()).isEqualTo("application/problem+json");
        assertThat(answer.text("field")).as(answer.body()).isEqualTo(field);
        assertThat(answer.text("detail")).contains(cause).hasSizeLessThan(1000);
        assertThat(status("sla", id).status()).isEqualTo(404);
        assertThat(status("idle", id).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'timeout': 30                                       | timeout      | with a unit
            'timeout': '30'                                     | timeout      | with a unit
            'timeout': '-5s'                                    | timeout      | no sign
            'timeout': {}                                       | timeout      | no duration
            'timeout': '999999999999999999d'                    | timeout      | no duration
            'group': 'a', 'timeout': '4000d', 'payload': 1      | timeout      | 10 years
            'timeout': '1s', 'timeout': '2s'                    | timeout      | twice
            'timeout': '1s', 'deadline': '2027-01-01T00:00:00Z' | deadline     | one of the two
            'deadline': '2027-01-01T00:00:00'                   | deadline     | RFC 3339
            'deadline': '2027-02-30T00:00:00Z'                  | deadline     | RFC 3339
            'deadline': '9999-01-01T00:00:00Z'                  | deadline     | 10 years
            'startedAt': '9999-01-01T00:00:00Z'                 | startedAt    | future
            'used': '4000d'                                     | used         | 10 years
            'timeOut': '1s'                                     | timeOut      | no such field
            'url': 'http://127.0.0.1:1/'                        | url          | no such field
            'sequence': 1.5                                     | sequence     | whole number
            'sequence': 9223372036854775808                     | sequence     | 64 bits
            'restart': 'yes'                                    | restart      | true or false
            'group': ''                                         | group        | is empty
            'group': 7                                          | group        | a string
            'hours': 'paris'                                    | hours        | paris
            'stages': {'remind': '1m', 'brech': '2h'}           | stages.brech | remind, breach
            'stages': {'remind': '1m', 'remind': '2m'}          | stages.remind | twice
            'stages': {'remind': 60}                            | stages.remind | with a unit
            'skipStages': ['remind', 'breach']                  | skipStages   | every stage
            'skipStages': 'remind'                              | skipStages   | an array
            """)
    void aBadOptionIsNamedInAStartAndInAStep(String options, String field, String cause) {
        assertRefused(post("/timers/sla/start", "{'sessionId': '%s', " + options + "}", id), field, cause);

        String steps = "[{'action': 'start', 'timer': 'idle', 'hours': 'munich'}, {'action': 'start', 'timer': 'sla', "
                + options + "}]";
        assertRefused(post("/changes", "{'sessionId': '%s', 'steps': " + steps + "}", id), "steps[1]." + field, cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                                          | ""              | JSON object
            []                                                          | ""              | JSON object
            {'sessionId': '%s'                                          | ""              | not JSON
            {'sessionId': '%s', 'steps': [{'action': 'stop-all'}]} {}   | ""              | goes on
            {'steps': []}                                               | sessionId       | missing
            {'sessionId': 42}                                           | sessionId       | a string
            {'sessionId': ''}                                           | sessionId       | is empty
            {'sessionId': '\\ud800'}                                    | sessionId       | surrogate
            {'sessionId': '%s'}                                         | steps           | missing
            {'sessionId': '%s', 'steps': []}                            | steps           | empty
            {'sessionId': '%s', 'steps': [null]}                        | steps[0]        | an object
            {'sessionId': '%s', 'steps': [{'timer': 'idle'}]}           | steps[0].action | missing
            {'sessionId': '%s', 'steps': [{'action': 'begin'}]}         | steps[0].action | start, stop
            {'sessionId': '%s', 'steps': [{'action': 'stop'}]}          | steps[0].timer  | missing
            {'sessionId': '%s', 'steps': [{'action': 'stop-all', 'timer': 'idle'}]} | steps[0].timer | no such field
            """)
    void aBadBodyIsRefused(String body, String field, String cause) {
        assertRefused(post("/changes", body, id), field, cause);
    }

    @Test
    void whatIsPastALimitIsRefused() {
        String start = "{'sessionId': '%s', 'payload': %s}";
        assertRefused(post("/timers/idle/start", start, id, "\"" + "x".repeat(256 << 10) + "\""), "payload", "256 KiB");
        assertRefused(post("/timers/idle/start", start, id, "[".repeat(400_000)), "payload", "nested");
        assertRefused(post("/timers/idle/start", start, "x".repeat(400_000), 1), "sessionId", "512 bytes");
        String steps = "{'action': 'start', 'timer': 'idle'},".repeat(100) + "{'action': 'stop-all'}";
        assertRefused(post("/changes", "{'sessionId': '%s', 'steps': [" + steps + "]}", id), "steps", "100");
    }

    @Test
    void textThatIsNotUtf8AndUnknownParametersAreRefused() {
        byte[] latin = ("{\"sessionId\": \"" + id + "\", \"payload\": \"é\"}").getBytes(ISO_8859_1);
        assertRefused(
                send(request(ALL_TOKEN, "/timers/idle/start").POST(HttpRequest.BodyPublishers.ofByteArray(latin))),
                "",
                "UTF-8");
        assertRefused(get("/timers/idle/status?sessionId=%E9"), "sessionId", "UTF-8");
        assertRefused(get("/timers/idle/status?sessionId=a&sessionId=b"), "sessionId", "twice");
        assertRefused(get("/timers/idle/status?id=a"), "id", "sessionId");
        assertRefused(get("/timers/idle/current?sessionId=a"), "eventId", "missing");
        assertRefused(post("/timers/idle/start?timeout=1s", "{'sessionId': '%s'}", id), "timeout", "no query");
    }

    @Test
    void anUnknownTimerRouteOrMethodIsAProblemToo() {
        assertThat(status("idel", id).text("detail")).contains("Unknown timer 'idel'", "idle");
        assertThat(status("idel", id).status()).isEqualTo(404);
        assertThat(get("/timers/idle/begin").text("status")).isEqualTo("404");
        assertThat(get("/timers/idle/start").text("status")).isEqualTo("405");
    }
}
