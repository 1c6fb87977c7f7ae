package io.github.sessiontimer.server;

import static io.github.sessiontimer.server.Server.ALL_TOKEN;
import static io.github.sessiontimer.server.Server.CHAT_TOKEN;
import static io.github.sessiontimer.server.Server.PORT;
import static io.github.sessiontimer.server.Server.SECRET;
import static io.github.sessiontimer.server.Server.URL_KEY;
import static io.github.sessiontimer.server.Server.actuator;
import static io.github.sessiontimer.server.Server.awaitState;
import static io.github.sessiontimer.server.Server.get;
import static io.github.sessiontimer.server.Server.newId;
import static io.github.sessiontimer.server.Server.post;
import static io.github.sessiontimer.server.Server.postAs;
import static io.github.sessiontimer.server.Server.process;
import static io.github.sessiontimer.server.Server.receiver;
import static io.github.sessiontimer.server.Server.request;
import static io.github.sessiontimer.server.Server.send;
import static io.github.sessiontimer.server.Server.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.server.Server.Answer;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest {

    private final String id = newId();

    /** Every operation of the document, with the timer "billing" where it takes one. */
    private List<Answer> callEveryRoute(String token) {
        List<Answer> answers = new ArrayList<>();
        get("/openapi.json").json().path("paths").properties().forEach(path -> {
            String route = path.getKey().substring("/v1".length()).replace("{timer}", "billing");
            answers.add(
                    path.getValue().has("get")
                            ? send(request(token, route))
                            : postAs(token, route, "{'sessionId': '%s'}", id));
        });
        return answers;
    }

    @Test
    void everyRouteNeedsAWholeToken() {
        for (String wrong : List.of("", "x", ALL_TOKEN.substring(1), ALL_TOKEN.substring(0, 35), ALL_TOKEN + "0")) {
            assertThat(callEveryRoute(wrong))
                    .hasSize(11)
                    .extracting(Answer::status)
                    .containsOnly(401);
        }
        assertThat(send(HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + "/v1/ping")))
                        .status())
                .isEqualTo(401);
        assertThat(status("billing", id).status()).isEqualTo(404);
    }

    @Test
    void aClientReachesOnlyItsTimersInEveryRouteAndStep() {
        post("/timers/billing/start", "{'sessionId': '%s'}", id);
        String dueAt = status("billing", id).text("dueAt");

        assertThat(callEveryRoute(CHAT_TOKEN))
                .filteredOn(answer -> answer.status() == 403)
                .hasSize(8);
        for (String action : List.of("start", "stop", "pause", "resume", "reschedule")) {
            String change =
                    "{'sessionId': '%s', 'steps': [{'action': 'start', 'timer': 'idle'}, {'action': '%s', 'timer': 'billing'}]}";
            Answer answer = postAs(CHAT_TOKEN, "/changes", change, id, action);
            assertThat(answer.status()).isEqualTo(403);
            assertThat(answer.text("field")).isEqualTo("steps[1].timer");
        }
        assertThat(postAs(CHAT_TOKEN, "/timers/none/start", "{}").body())
                .contains("idle, reply")
                .doesNotContain("billing");
        assertThat(status("idle", id).status()).isEqualTo(404);
        assertThat(status("billing", id).body()).contains("pending", dueAt);
    }

    @Test
    void stopAllStopsOnlyTheClientsTimers() {
        post(
                "/changes",
                "{'sessionId': '%s', 'steps': [{'action': 'start', 'timer': 'idle'}, {'action': 'start', 'timer': 'billing'}]}",
                id);
        String stopAll = "{'sessionId': '%s', 'steps': [{'action': 'stop-all'}]}";

        assertThat(postAs(CHAT_TOKEN, "/changes", stopAll, id).json().path("stops"))
                .hasToString("{\"idle\":\"stopped\",\"reply\":\"not_found\"}");
        assertThat(post("/changes", stopAll, id).body()).contains("\"billing\":\"stopped\"");
    }

    @Test
    void thePageAndTheMetricsAreOnlyOnTheManagementPortAndNothingShowsASecret() throws Exception {
        post("/timers/idle/start", "{'sessionId': '%s', 'timeout': '0s'}", id);
        receiver.next(id).exchange().close();
        receiver.next(id).answer(500, "");
        awaitState("idle", id, "dead");
        process.awaitLine("becomes a dead letter");

        List<Answer> shown = Stream.of(
                        "/sessiontimers",
                        "/sessiontimers/ui",
                        "/sessiontimers/session?id=" + id,
                        "/prometheus",
                        "/health")
                .map(Server::actuator)
                .toList();
        assertThat(shown).extracting(Answer::status).containsOnly(200);
        assertThat(actuator("/env").status()).isEqualTo(404);
        assertThat(send(request(ALL_TOKEN, "").uri(URI.create("http://127.0.0.1:" + PORT + "/actuator/prometheus")))
                        .status())
                .isEqualTo(404);
        assertThat(shown + " " + process)
                .contains("answered 500")
                .doesNotContain(ALL_TOKEN, CHAT_TOKEN, SECRET.substring(6), URL_KEY);
    }
}
