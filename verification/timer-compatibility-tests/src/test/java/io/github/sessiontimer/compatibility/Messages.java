package io.github.sessiontimer.compatibility;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.sessiontimer.StartOptions;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;

/** What a test and a {@link TimerHost} say to each other, as one line of JSON for each message. */
final class Messages {

    static final ObjectMapper JSON = new ObjectMapper().findAndRegisterModules();

    /** Tells messages from the host's log, which shares their stream. */
    private static final String PREFIX = "message ";

    private Messages() {}

    static String toLine(Message message) {
        try {
            return PREFIX + JSON.writeValueAsString(message);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean isMessage(String line) {
        return line.startsWith(PREFIX);
    }

    static Message fromLine(String line) {
        try {
            return JSON.readValue(line.substring(PREFIX.length()), Message.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.MINIMAL_CLASS)
    interface Message {}

    enum Operation {
        LIBRARY,
        BEGIN_DELIVERY,
        ON_TIMEOUT,
        START,
        START_BACKLOG,
        STOP,
        PAUSE,
        RESUME,
        STATUS,
        COUNT,
        DEAD_LETTERS,
        REPLAY,
        SUSPEND_DELIVERY,
        RESUME_DELIVERY,
        COUNT_IN_GROUP,
        HISTORY,
        START_IN_TRANSACTION,
        OUTBOX_ROWS
    }

    /** What a listener does after it has reported a timeout, in place of returning. */
    enum Mishap {
        THROW,
        HANG,
        /** Ends the JVM at once, as SIGKILL does. */
        CRASH
    }

    record Call(Operation operation, String timer, String sessionId, JsonNode argument) implements Message {}

    record Reply(JsonNode value, String error) implements Message {}

    /** A listener was called. */
    record Heard(
            String timer,
            String sessionId,
            String stage,
            String eventId,
            Instant dueAt,
            int attempt,
            Long sequence,
            String payload,
            Instant heardAt)
            implements Message {}

    record Letter(String sessionId, String eventId, Instant failedAt, int attempts, String error, String payload) {}

    record Start(
            Duration timeout,
            String payload,
            Long sequence,
            boolean restart,
            String group,
            String hours,
            Map<String, Duration> stages,
            Set<String> skipped) {

        static Start of(StartOptions options) {
            return new Start(
                    options.getTimeout().orElse(null),
                    (String) options.getPayload().orElse(null),
                    options.getSequence().isPresent() ? options.getSequence().getAsLong() : null,
                    options.isRestart(),
                    options.getGroup().orElse(null),
                    options.getHours().orElse(null),
                    options.getStages(),
                    options.getSkippedStages());
        }

        StartOptions options() {
            StartOptions options = StartOptions.defaults();
            options = timeout == null ? options : options.timeout(timeout);
            options = payload == null ? options : options.payload(payload);
            options = sequence == null ? options : options.sequence(sequence);
            options = group == null ? options : options.group(group);
            options = hours == null ? options : options.hours(hours);
            for (Map.Entry<String, Duration> stage : stages.entrySet()) {
                options = options.stage(stage.getKey(), stage.getValue());
            }
            for (String stage : skipped) {
                options = options.skipStage(stage);
            }
            return restart ? options.restart() : options;
        }
    }
}
