package io.github.sessiontimer.benchmarks.soak.instance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.benchmarks.soak.history.Journal;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Answer;
import io.github.sessiontimer.benchmarks.soak.history.TimerCall.Operation;
import io.github.sessiontimer.benchmarks.soak.instance.SessionPlan.Action;
import io.github.sessiontimer.testing.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Makes a step's call through the timer server. It sets no time limit, as a call that it gave up could overtake the next. */
public final class ServerClient {
    public static final String TOKEN = "only-for-the-soak-on-loopback";

    /** For Redis to apply what a server had sent just before it died. */
    private static final long SETTLING_MILLIS = 400;

    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port;

    public ServerClient(int port) {
        this.port = port;
    }

    /** While no server listens, the call goes to the library, so that the session goes on. */
    CompletionStage<List<Answer>> send(StepSender call, Journal journal) {
        List<Action> actions = call.step().actions();
        ObjectNode body = JSON.createObjectNode().put("sessionId", call.plan().session());
        if (call.isNumbered()) {
            body.put("sequence", call.step().sequence());
        }
        String route = "changes";
        if (actions.size() == 1) {
            route = "timers/" + actions.get(0).timer() + "/" + nameOf(actions.get(0));
            addOptions(body, call, actions.get(0));
        } else {
            ArrayNode steps = body.putArray("steps");
            actions.forEach(action -> addOptions(
                    steps.addObject().put("action", nameOf(action)).put("timer", action.timer()), call, action));
        }
        return http.sendAsync(
                        request(route)
                                .POST(BodyPublishers.ofString(body.toString()))
                                .build(),
                        BodyHandlers.ofString())
                .handle((response, failure) -> {
                    if (failure == null) {
                        journal.served(Journal.now());
                        return CompletableFuture.completedStage(answersIn(response, actions));
                    }
                    if (failure.getCause() instanceof ConnectException) {
                        return call.send();
                    }
                    return CompletableFuture.supplyAsync(
                            () -> Collections.nCopies(actions.size(), Answer.IN_DOUBT),
                            CompletableFuture.delayedExecutor(SETTLING_MILLIS, MILLISECONDS));
                })
                .thenCompose(answers -> answers);
    }

    /** False also if the server does not say. */
    boolean isCurrent(String timer, String session, String eventId) throws InterruptedException {
        String route = "timers/" + timer + "/current?sessionId=" + session + "&eventId=" + eventId;
        try {
            return read(http.send(request(route).build(), BodyHandlers.ofString())
                            .body())
                    .path("current")
                    .asBoolean();
        } catch (IOException e) {
            return false;
        }
    }

    static JsonNode read(String json) {
        try {
            return JSON.readTree(json);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + "/v1/" + route))
                .header("Authorization", "Bearer " + TOKEN)
                .header("Content-Type", "application/json");
    }

    private static String nameOf(Action action) {
        Operation operation = action.operation() == Operation.RESTART ? Operation.START : action.operation();
        return operation.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static void addOptions(ObjectNode json, StepSender call, Action action) {
        if (action.operation() == Operation.RESCHEDULE) {
            json.put("timeout", call.plan().timeout().toString());
        } else if (nameOf(action).equals("start")) {
            StartOptions options = call.startOptions(action);
            json.put("restart", options.isRestart());
            options.getTimeout().ifPresent(timeout -> json.put("timeout", timeout.toString()));
            options.getStartedAt().ifPresent(time -> json.put("startedAt", time.toString()));
            options.getUsed().ifPresent(used -> json.put("used", used.toString()));
            options.getGroup().ifPresent(group -> json.put("group", group));
            options.getPayload().ifPresent(payload -> json.putRawValue("payload", new RawValue(payload.toString())));
            options.getStages()
                    .forEach((stage, after) -> json.withObjectProperty("stages").put(stage, after.toString()));
            options.getSkippedStages()
                    .forEach(stage -> json.withArrayProperty("skipStages").add(stage));
        }
    }

    private static List<Answer> answersIn(HttpResponse<String> response, List<Action> actions) {
        JsonNode body = read(response.body());
        if (response.statusCode() == 503) {
            boolean inDoubt = body.required("mayHaveHappened").asBoolean();
            return Collections.nCopies(actions.size(), inDoubt ? Answer.IN_DOUBT : Answer.REFUSED);
        }
        if (response.statusCode() != 200) {
            throw new IllegalStateException("The server answered " + body);
        }
        if (body.has("changed")) {
            return List.of(
                    StepSender.answerFor(actions.get(0), body.get("changed").asBoolean()));
        }
        if (body.has("result")) {
            return List.of(named(body.get("result")));
        }
        return actions.stream()
                .map(action -> switch (action.operation()) {
                    case START, RESTART -> named(body.path("starts").required(action.timer()));
                    case STOP -> named(body.path("stops").required(action.timer()));
                    default -> Answer.APPLIED;
                })
                .toList();
    }

    private static Answer named(JsonNode result) {
        return Answer.valueOf(result.asText().toUpperCase(Locale.ROOT));
    }
}
