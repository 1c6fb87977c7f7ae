package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.awaitEnd;
import static io.github.sessiontimer.server.Server.get;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.receiver;
import static io.github.sessiontimer.server.Server.redis;
import static io.github.sessiontimer.server.Server.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.server.Receiver.Hook;
import io.github.sessiontimer.server.Server.Answer;
import io.github.sessiontimer.testing.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class CallsTest {

    private final String id = newId();

    private String call(String action, String fields) {
        return post("/timers/idle/" + action, "{'sessionId': '%s'" + fields + "}", id)
                .body()
                .replace('"', '\'');
    }

    @Test
    void eachRouteDoesWhatItsCallDoes() throws Exception {
        assertThat(call("pause", "")).isEqualTo("{'changed':false}");
        assertThat(call("start", ", 'sequence': 1, 'group': null")).isEqualTo("{'result':'started'}");
        assertThat(call("start", ", 'sequence': '2'")).isEqualTo("{'result':'already_running'}");
        assertThat(call("start", ", 'sequence': 3, 'restart': true")).isEqualTo("{'result':'restarted'}");
        assertThat(call("stop", ", 'sequence': 2")).isEqualTo("{'result':'stale'}");
        assertThat(call("pause", "")).isEqualTo("{'changed':true}");
        assertThat(call("reschedule", ", 'timeout': '90m', 'payload': 7")).isEqualTo("{'changed':true}");
        assertThat(status("idle", id).body()).contains("\"state\":\"paused\"", "\"remaining\":\"PT1H30M\"");
        assertThat(call("resume", "")).isEqualTo("{'changed':true}");
        assertThat(call("fire-now", "")).isEqualTo("{'changed':true}");

        Hook hook = receiver.next(id);
        String current = "/timers/idle/current?sessionId=" + id + "&eventId=";
        assertThat(hook.text("payload")).isEqualTo("7");
        assertThat(get(current + hook.text("eventId")).text("current")).isEqualTo("true");
        assertThat(get(current + "another").text("current")).isEqualTo("false");
        assertThat(call("stop", "")).isEqualTo("{'result':'firing'}");
        assertThat(get(current + hook.text("eventId")).text("current")).isEqualTo("false");
        assertThat(status("idle", id).status()).isEqualTo(404);
        hook.acknowledge();
    }

    @Test
    void aChangeAppliesItsStepsInOrderAndIsStaleWhenSentAgain() {
        String change = "{'sessionId': '%s', 'sequence': 5, 'steps': [{'action': 'stop', 'timer': 'idle'},"
                + " {'timeout': '2h', 'timer': 'idle', 'action': 'start'}, {'action': 'pause', 'timer': 'idle'}]}";

        assertThat(post("/changes", change, id).body())
                .isEqualTo("{\"starts\":{\"idle\":\"started\"},\"stops\":{\"idle\":\"not_found\"}}");
        assertThat(post("/changes", change, id).body())
                .isEqualTo("{\"starts\":{\"idle\":\"stale\"},\"stops\":{\"idle\":\"stale\"}}");
        assertThat(status("idle", id).body()).contains("\"state\":\"paused\"", "\"remaining\":\"PT2H\"");
    }

    @Test
    void anSlaCountsFromItsStartInOpenTimeAndItsStopTellsTheTimeUsed() throws Exception {
        // 16:00 in Munich. The next day is a public holiday there, and the one after it is in the calendar's file.
        post(
                "/timers/sla/start",
                "{'sessionId': '%s', 'startedAt': '2026-01-05T16:00:00+01:00', 'used': '30m', 'hours': 'munich',"
                        + " 'stages': {'breach': '2h'}, 'skipStages': ['remind'], 'group': 'acme'}",
                id);

        Hook hook = receiver.next(id);
        assertThat(hook.body())
                .contains(
                        "\"stage\":\"breach\"",
                        "\"group\":\"acme\"",
                        "\"deadlines\":{\"breach\":\"2026-01-08T08:30:00Z\"}",
                        "\"used\":\"PT");
        hook.acknowledge();
        awaitEnd("sla", id);

        post(
                "/changes",
                "{'sessionId': '%s', 'steps': [{'action': 'start', 'timer': 'sla', 'used': '20m'}, {'action': 'pause', 'timer': 'sla'}]}",
                id);
        assertThat(status("sla", id).json().path("deadlines").propertyNames()).containsExactly("remind", "breach");
        assertThat(post("/timers/sla/stop", "{'sessionId': '%s'}", id).body())
                .isEqualTo("{\"result\":\"stopped\",\"used\":\"PT20M\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "9223372036854775807",
                "-0.10e+2",
                "null",
                "true",
                "\"a \\\" \\u00e9 é 😀\"",
                "\"\"",
                "[ ]",
                "{\"id\": 18446744073709551615,\n \"id\": 1.0000000000000000000001, \"payload\": [{}]}"
            })
    void aPayloadComesBackExactlyAsItWasSent(String payload) throws Exception {
        post(
                "/timers/idle/start",
                "{'group': 'é😀', 'payload':  %s , 'sessionId': '%s', 'timeout': '0s'}",
                payload,
                id);
        assertThat(receiver.next(id).acknowledge().body()).endsWith("\"payload\":" + payload + "}}");
        awaitEnd("idle", id);

        post(
                "/changes",
                "{'sessionId':'%s','steps':[{'action':'start','timer':'idle','timeout':'0s','payload':%s}]}",
                id,
                payload);
        assertThat(receiver.next(id).acknowledge().body()).endsWith("\"payload\":" + payload + "}}");
    }

    @Test
    void idsStayTextAndSequenceNumbersKeepAllTheirBits() throws Exception {
        String odd = " ../a+b%2F?c=d&e#{x}\"\\\n\0 😀 " + id;
        post(
                "/timers/idle/start",
                "{'sessionId': %s, 'timeout': '0s', 'sequence': 9223372036854775807}",
                JsonMapper.shared().writeValueAsString(odd));

        Hook hook = receiver.next(odd);
        assertThat(status("idle", odd).text("state")).isEqualTo("firing");
        assertThat(hook.acknowledge().body()).contains("\"sequence\":\"9223372036854775807\"");
    }

    @Test
    void anOutageOfRedisSaysWhetherTheCallMayHaveHappened() {
        redis.call("CONFIG", "SET", "maxmemory", "1");
        Answer full = post("/timers/idle/start", "{'sessionId': '%s'}", id);
        redis.call("CONFIG", "SET", "maxmemory", "0");
        assertThat(full.status()).isEqualTo(503);
        assertThat(full.text("mayHaveHappened")).isEqualTo("false");

        redis.freeze();
        Answer silent = post("/timers/idle/start", "{'sessionId': '%s'}", id);
        redis.thaw();
        assertThat(silent.status()).isEqualTo(503);
        assertThat(silent.text("mayHaveHappened")).isEqualTo("true");
        Wait.until(
                "Redis is back",
                () -> post("/timers/idle/stop", "{'sessionId': '%s'}", id).status() == 200);
    }
}
