package io.github.sessiontimer.server.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** Reads and writes JSON as a stream of tokens, so that a payload passes through as text and no number is rounded. */
public final class Json {

    public static final int MAX_DEPTH = 200;

    /** The size of a body bounds names and numbers. Names are not pooled, as a payload's are the sender's to choose. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private Json() {}

    /** Refuses what is not UTF-8. Jackson, given the bytes, would guess at other encodings and skip over bad ones. */
    public static CharBuffer decode(ByteBuffer bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(bytes);
    }

    public static JsonParser parser(CharBuffer text) {
        return FACTORY.createParser(ObjectReadContext.empty(), text.array(), 0, text.limit());
    }

    /** Returns the bytes as text if they are exactly one JSON value, and otherwise null. */
    public static @Nullable String textOfValue(byte[] bytes) {
        try {
            CharBuffer text = decode(ByteBuffer.wrap(bytes));
            try (JsonParser json = parser(text)) {
                return json.nextToken() != null && json.skipChildren().nextToken() == null ? text.toString() : null;
            }
        } catch (CharacterCodingException | JacksonException notJson) {
            return null;
        }
    }

    /** Returns an object with the fields that the writer adds. */
    public static byte[] object(Consumer<JsonGenerator> fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            json.writeStartObject();
            fields.accept(json);
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }

    /** Writes an object of instants or durations, in their ISO-8601 forms. */
    public static void writeTexts(JsonGenerator json, String name, Map<String, ?> values) {
        json.writeObjectPropertyStart(name);
        values.forEach((key, value) -> json.writeStringProperty(key, value.toString()));
        json.writeEndObject();
    }
}
