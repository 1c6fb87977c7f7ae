package io.github.sessiontimer.server.api;

import io.github.sessiontimer.SessionChange;
import io.github.sessiontimer.StartResult;
import io.github.sessiontimer.TimerStatus;
import io.github.sessiontimer.server.json.Json;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import tools.jackson.core.JsonGenerator;

/** The JSON of the routes' answers. */
final class Answers {

    private Answers() {}

    static byte[] started(StartResult result) {
        return Json.object(json -> json.writeStringProperty("result", word(result)));
    }

    static byte[] stopped(SessionChange.Result change, String timer) {
        return Json.object(json -> {
            json.writeStringProperty(
                    "result", word(Objects.requireNonNull(change.stops().get(timer))));
            change.used(timer).ifPresent(used -> json.writeStringProperty("used", used.toString()));
        });
    }

    static byte[] flag(String name, boolean value) {
        return Json.object(json -> json.writeBooleanProperty(name, value));
    }

    static byte[] applied(SessionChange.Result change) {
        return Json.object(json -> {
            writeWords(json, "starts", change.starts());
            writeWords(json, "stops", change.stops());
            // Each look at the result's own map works the times out again.
            Map<String, Duration> used = new LinkedHashMap<>();
            change.used().forEach(used::put);
            if (!used.isEmpty()) {
                Json.writeTexts(json, "used", used);
            }
        });
    }

    static byte[] status(TimerStatus status) {
        return Json.object(json -> {
            json.writeStringProperty("state", word(status.state()));
            json.writeStringProperty("stage", status.stage());
            json.writeStringProperty("dueAt", status.dueAt().toString());
            json.writeStringProperty("remaining", status.remaining().toString());
            json.writeNumberProperty("attempt", status.attempt());
            json.writeNumberProperty("occurrence", status.occurrence());
            status.used().ifPresent(used -> json.writeStringProperty("used", used.toString()));
            Json.writeTexts(json, "deadlines", status.deadlines());
        });
    }

    private static void writeWords(JsonGenerator json, String name, Map<String, ? extends Enum<?>> results) {
        json.writeObjectPropertyStart(name);
        results.forEach((timer, result) -> json.writeStringProperty(timer, word(result)));
        json.writeEndObject();
    }

    /** As in the metrics and on the endpoint. */
    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
