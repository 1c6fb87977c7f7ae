package io.github.sessiontimer.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.StopResult;
import io.github.sessiontimer.TimerStatus;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the document to the code. Its lint and its generated types are in {@code client-test}. */
class OpenApiTest {

    private final Routes routes = new Routes(new TimerCalls(/* timers= */ null));
    private final JsonNode document = JsonMapper.shared()
            .readTree(routes.find("/v1/openapi.json")
                    .route()
                    .handler()
                    .answer(null, "", null)
                    .toCompletableFuture()
                    .join());

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asString().substring(1)) : node;
    }

    private JsonNode schema(String name) {
        return document.at("/components/schemas/" + name);
    }

    private static Set<String> fieldsOf(JsonNode schema) {
        return new TreeSet<>(schema.path("properties").propertyNames());
    }

    private static List<String> wordsOf(JsonNode schema) {
        return schema.path("enum").valueStream().map(JsonNode::asString).toList();
    }

    private static List<String> wordsOf(Enum<?>[] values) {
        return Stream.of(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    @Test
    void itHasEveryRouteWithItsFieldsAndNoOther() {
        Map<String, Set<String>> described = new TreeMap<>();
        document.path("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) -> {
                    Set<String> fields =
                            fieldsOf(resolve(operation.path("requestBody")).at("/content/application~1json/schema"));
                    operation
                            .path("parameters")
                            .valueStream()
                            .map(this::resolve)
                            .filter(parameter -> parameter.path("in").asString().equals("query"))
                            .forEach(parameter ->
                                    fields.add(parameter.path("name").asString()));
                    described.put(method.toUpperCase(Locale.ROOT) + " " + path, fields);
                }));

        assertThat(described)
                .isEqualTo(routes.all().stream()
                        .collect(Collectors.toMap(
                                route -> route.method() + " " + route.path(), route -> Set.copyOf(route.fields()))));
    }

    @Test
    void itHasEveryStepWithItsFieldsAndNoOther() {
        Map<String, Set<String>> described = new TreeMap<>();
        for (JsonNode step : schema("Step").path("oneOf")) {
            wordsOf(resolve(step).at("/properties/action"))
                    .forEach(action -> described.put(action, fieldsOf(resolve(step))));
        }

        assertThat(described.remove("stopAll")).isEqualTo(described.get("stop-all"));
        assertThat(described)
                .isEqualTo(Action.OF_STEPS.stream()
                        .collect(Collectors.toMap(action -> action.word, action -> Set.copyOf(action.fieldsOfStep))));
    }

    @Test
    void itHasAllThatTheStartersResultsAndEventsHave() {
        assertThat(wordsOf(schema("StartResult"))).isEqualTo(wordsOf(StartResult.values()));
        assertThat(wordsOf(schema("StopResult"))).isEqualTo(wordsOf(StopResult.values()));
        assertThat(wordsOf(schema("Status").at("/properties/state"))).isEqualTo(wordsOf(TimerStatus.State.values()));
        assertThat(fieldsOf(schema("Status")))
                .containsExactlyInAnyOrderElementsOf(Stream.of(TimerStatus.class.getRecordComponents())
                        .map(RecordComponent::getName)
                        .toList());
        assertThat(fieldsOf(schema("TimeoutEvent")))
                .containsAll(Stream.of(SessionTimeoutEvent.class.getDeclaredMethods())
                        .map(Method::getName)
                        .filter(name -> !name.startsWith("isCurrent") && !name.equals("snooze"))
                        .toList());
    }
}
