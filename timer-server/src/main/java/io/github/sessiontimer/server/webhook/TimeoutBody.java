package io.github.sessiontimer.server.webhook;

import io.github.sessiontimer.SessionTimeoutEvent;
import io.github.sessiontimer.server.json.Json;
import java.util.Base64;
import tools.jackson.core.JsonGenerator;

/** Writes the body of a webhook. */
final class TimeoutBody {

    private TimeoutBody() {}

    static byte[] of(SessionTimeoutEvent event, String eventId) {
        String dueAt = event.dueAt().toString();
        return Json.object(json -> {
            json.writeStringProperty("type", "timer.timeout");
            json.writeStringProperty("timestamp", dueAt);
            json.writeObjectPropertyStart("data");
            json.writeStringProperty("sessionId", event.sessionId());
            json.writeStringProperty("timer", event.timer());
            json.writeStringProperty("stage", event.stage());
            json.writeStringProperty("eventId", eventId);
            json.writeStringProperty("dueAt", dueAt);
            json.writeNumberProperty("attempt", event.attempt());
            json.writeBooleanProperty("isLastAttempt", event.isLastAttempt());
            json.writeNumberProperty("occurrence", event.occurrence());
            event.sequence().ifPresent(sequence -> json.writeStringProperty("sequence", Long.toString(sequence)));
            event.group().ifPresent(group -> json.writeStringProperty("group", group));
            event.used().ifPresent(used -> json.writeStringProperty("used", used.toString()));
            Json.writeTexts(json, "deadlines", event.deadlines());
            byte[] payload = event.payload(byte[].class);
            if (payload != null) {
                writePayload(json, payload);
            }
            json.writeEndObject();
        });
    }

    private static void writePayload(JsonGenerator json, byte[] payload) {
        String value = Json.textOfValue(payload);
        if (value == null) {
            json.writeStringProperty("payloadBase64", Base64.getEncoder().encodeToString(payload));
        } else {
            json.writeName("payload").writeRawValue(value);
        }
    }
}
