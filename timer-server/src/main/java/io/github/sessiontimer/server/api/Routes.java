package io.github.sessiontimer.server.api;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

import io.github.sessiontimer.server.config.Client;
import io.github.sessiontimer.server.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.json.JsonMapper;

/** The table of routes. {@code openapi.yml} describes the same, and a test holds the two together. */
@Component
final class Routes {

    static final String TIMER = "{timer}";

    private static final String TIMERS = "/v1/timers/";
    private static final byte[] EMPTY = Json.object(json -> {});

    /** Answers with JSON, or fails with a {@link Problem}. */
    interface Handler {
        CompletionStage<byte[]> answer(Client client, String timer, Fields fields);
    }

    /** The fields are those of the body for a POST, and those of the query for a GET. */
    record Route(HttpMethod method, String path, List<String> fields, Handler handler) {}

    /** The timer is empty if the path names none. */
    record Match(Route route, String timer) {}

    private final Map<String, Route> byPath = new LinkedHashMap<>();

    Routes(TimerCalls calls) {
        for (Action action : EnumSet.complementOf(EnumSet.of(Action.STOP_ALL))) {
            add(
                    POST,
                    TIMERS + TIMER + "/" + action.word,
                    action.fieldsOfRoute,
                    (client, timer, body) -> calls.call(action, timer, body));
        }
        add(
                POST,
                "/v1/changes",
                List.of("sessionId", "sequence", "steps"),
                (client, timer, body) -> calls.change(client, body));
        add(
                GET,
                TIMERS + TIMER + "/status",
                List.of("sessionId"),
                (client, timer, query) -> calls.status(timer, query));
        add(
                GET,
                TIMERS + TIMER + "/current",
                List.of("sessionId", "eventId"),
                (client, timer, query) -> calls.current(timer, query));
        add(GET, "/v1/ping", List.of(), (client, timer, query) -> completedFuture(EMPTY));
        byte[] openApi = readOpenApi();
        add(GET, "/v1/openapi.json", List.of(), (client, timer, query) -> completedFuture(openApi));
    }

    private void add(HttpMethod method, String path, List<String> fields, Handler handler) {
        byPath.put(path, new Route(method, path, fields, handler));
    }

    private static byte[] readOpenApi() {
        try (InputStream yaml = new ClassPathResource("openapi.yml").getInputStream()) {
            return JsonMapper.shared().writeValueAsBytes(new Yaml().<Object>load(yaml));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Collection<Route> all() {
        return byPath.values();
    }

    /** A timer's name has no character that a path would escape, so nothing is decoded. */
    Match find(String path) {
        int endOfTimer = path.startsWith(TIMERS) ? path.indexOf('/', TIMERS.length()) : -1;
        boolean namesTimer = endOfTimer > TIMERS.length();
        Route route = byPath.get(namesTimer ? TIMERS + TIMER + path.substring(endOfTimer) : path);
        if (route == null) {
            throw Problem.of(HttpStatus.NOT_FOUND, "There is no such route. GET /v1/openapi.json lists them.");
        }
        return new Match(route, namesTimer ? path.substring(TIMERS.length(), endOfTimer) : "");
    }
}
