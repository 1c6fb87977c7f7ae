package io.github.sessiontimer.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.springframework.http.HttpStatus.BAD_REQUEST;

import io.github.sessiontimer.StartOptions;
import io.github.sessiontimer.server.json.Durations;
import io.github.sessiontimer.server.json.Json;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamConstraintsException;

/** Reads a request's JSON. It checks the fields' names and types, and leaves their values to the starter. */
final class BodyParser {

    private static final List<String> FIELDS_OF_STEPS = Action.START.fieldsOfStep;

    /** The starter takes no more steps than this, and nobody declares as many stages. It keeps a body's objects few. */
    private static final int MAX_ITEMS = 100;

    private static final Pattern RFC_3339 =
            Pattern.compile("(?i)\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(\\.\\d{1,9})?(Z|[+-]\\d\\d:\\d\\d)");

    private final CharBuffer text;
    private final JsonParser json;

    private BodyParser(CharBuffer text, JsonParser json) {
        this.text = text;
        this.json = json;
    }

    static Fields parse(ByteBuffer body, List<String> allowed) {
        try {
            CharBuffer text = Json.decode(body);
            try (JsonParser json = Json.parser(text)) {
                if (json.nextToken() != JsonToken.START_OBJECT) {
                    throw Problem.of(BAD_REQUEST, "The body must be a JSON object, such as {\"sessionId\": \"a\"}.");
                }
                Fields fields = new BodyParser(text, json).object("", allowed);
                if (json.nextToken() != null) {
                    throw Problem.of(BAD_REQUEST, "The body goes on after its JSON object.");
                }
                return fields;
            }
        } catch (CharacterCodingException e) {
            throw Problem.of(BAD_REQUEST, "The body is not UTF-8.");
        } catch (JacksonException e) {
            throw Problem.of(BAD_REQUEST, "The body is not JSON: " + Problem.excerpt(e.getOriginalMessage()));
        }
    }

    private Fields object(String prefix, List<String> allowed) {
        Fields fields = new Fields(prefix);
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            if (!allowed.contains(name)) {
                throw fields.unknown(name, allowed);
            }
            if (fields.given.contains(name)) {
                throw fields.refuse(name, "It is given twice.");
            }
            // Many clients write null for what they leave out. As a payload, it is a value like any other.
            if (json.nextToken() != JsonToken.VALUE_NULL || name.equals("payload")) {
                fields.given.add(name);
                field(fields, name, prefix + name);
            }
        }
        if (fields.given.contains("timeout") && fields.given.contains("deadline")) {
            throw fields.refuse("deadline", "There is also a timeout. Give one of the two.");
        }
        return fields;
    }

    private void field(Fields fields, String name, String path) {
        switch (name) {
            case "sessionId" -> fields.sessionId = string(path);
            case "timer" -> fields.timer = string(path);
            case "action" -> fields.action = action(path);
            case "steps" -> fields.steps = list(path, this::step);
            case "sequence" -> {
                long sequence = sequence(path);
                fields.sequence = OptionalLong.of(sequence);
                option(fields, name, StartOptions::sequence, sequence);
            }
            case "timeout" -> option(fields, name, StartOptions::timeout, duration(path));
            case "deadline" -> option(fields, name, StartOptions::deadline, instant(path));
            case "startedAt" -> option(fields, name, StartOptions::startedAt, instant(path));
            case "used" -> option(fields, name, StartOptions::used, duration(path));
            case "hours" -> {
                fields.hours = string(path);
                option(fields, name, StartOptions::hours, fields.hours);
            }
            case "group" -> option(fields, name, StartOptions::group, string(path));
            case "payload" -> option(fields, name, StartOptions::payload, rawValue(path));
            case "restart" -> option(fields, name, (all, restart) -> restart ? all.restart() : all, bool(path));
            case "skipStages" ->
                list(path, this::string).forEach(stage -> option(fields, name, StartOptions::skipStage, stage));
            case "stages" -> stages(fields, path);
            default -> throw new IllegalStateException("A route allows " + name + ", and nothing reads it.");
        }
    }

    private static <T> void option(
            Fields fields, String name, BiFunction<StartOptions, T, StartOptions> setter, T value) {
        fields.options.add(new Fields.Option(name, all -> setter.apply(all, value)));
    }

    private Fields step(String path) {
        expect(JsonToken.START_OBJECT, path, "an object with an action");
        Fields step = object(path + ".", FIELDS_OF_STEPS);
        step.allowOnly(step.required("action", step.action).fieldsOfStep);
        return step;
    }

    private Action action(String path) {
        String word = string(path);
        for (Action action : Action.OF_STEPS) {
            if (action.word.equals(word) || (action == Action.STOP_ALL && word.equals("stopAll"))) {
                return action;
            }
        }
        List<String> words = Action.OF_STEPS.stream().map(action -> action.word).toList();
        throw refuse(path, "is no action. Use: " + String.join(", ", words) + ".");
    }

    private void stages(Fields fields, String path) {
        expect(JsonToken.START_OBJECT, path, "an object such as {\"warn\": \"3m\"}");
        Set<String> seen = new HashSet<>();
        while (json.nextName() != null) {
            String stage = json.currentName();
            requireRoom(seen.size(), path);
            json.nextToken();
            String name = "stages." + Problem.excerpt(stage);
            if (!seen.add(stage)) {
                throw fields.refuse(name, "It is given twice.");
            }
            option(fields, name, (all, after) -> all.stage(stage, after), duration(fields.prefix + name));
        }
    }

    private <T> List<T> list(String path, Function<String, T> item) {
        expect(JsonToken.START_ARRAY, path, "an array");
        List<T> items = new ArrayList<>(4);
        while (json.nextToken() != JsonToken.END_ARRAY) {
            requireRoom(items.size(), path);
            items.add(item.apply(path + "[" + items.size() + "]"));
        }
        return items;
    }

    private static void requireRoom(int count, String path) {
        if (count == MAX_ITEMS) {
            throw Problem.badField(path, "It has more than " + MAX_ITEMS + " items.");
        }
    }

    private String string(String path) {
        expect(JsonToken.VALUE_STRING, path, "a string");
        return json.getString();
    }

    private boolean bool(String path) {
        if (!json.currentToken().isBoolean()) {
            throw Problem.badField(path, "It must be true or false.");
        }
        return json.getBooleanValue();
    }

    private long sequence(String path) {
        try {
            return Long.parseLong(json.getString());
        } catch (NumberFormatException e) {
            throw refuse(path, "is no whole number of 64 bits.");
        }
    }

    private Duration duration(String path) {
        Duration duration = Durations.parse(json.getString());
        if (duration == null) {
            throw refuse(path, "is no duration, which is text with a unit and no sign. " + Durations.HOW_TO_WRITE);
        }
        return duration;
    }

    private Instant instant(String path) {
        String written = json.getString();
        try {
            if (RFC_3339.matcher(written).matches()) {
                return OffsetDateTime.parse(written.replace(' ', 'T')).toInstant();
            }
        } catch (DateTimeException noSuchDate) {
            // It is refused below, like any other.
        }
        throw refuse(path, "is no instant. Write RFC 3339 with an offset, such as \"2027-03-01T09:00:00Z\".");
    }

    /** Returns the value exactly as it was sent. */
    private byte[] rawValue(String path) {
        int from = (int) json.currentTokenLocation().getCharOffset();
        JsonToken first = json.currentToken();
        int to;
        if (first.isStructStart() || first == JsonToken.VALUE_STRING) {
            try {
                json.skipChildren().finishToken();
            } catch (StreamConstraintsException e) {
                throw Problem.badField(path, "The body is nested more than " + Json.MAX_DEPTH + " deep.");
            }
            to = (int) json.currentLocation().getCharOffset();
        } else {
            to = from + json.getStringLength();
        }
        return new String(text.array(), from, to - from).getBytes(UTF_8);
    }

    private void expect(JsonToken token, String path, String what) {
        if (json.currentToken() != token) {
            throw Problem.badField(path, "It must be " + what + ".");
        }
    }

    private Problem refuse(String path, String why) {
        return Problem.badField(path, "'" + Problem.excerpt(json.getString()) + "' " + why);
    }
}
