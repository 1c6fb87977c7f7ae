package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object in a script's request. The starter cannot count on its host for a JSON library, and needs no more than
 * this. Two objects are equal if the same fields were put into them in the same order.
 */
public final class RequestJson {

    private final List<Object> namesAndValues = new ArrayList<>(16);

    /** The value is text, a number, a boolean, another object, or a collection of these. */
    public RequestJson put(String name, Object value) {
        namesAndValues.add(name);
        namesAndValues.add(value);
        return this;
    }

    public RequestJson putAll(RequestJson other) {
        namesAndValues.addAll(other.namesAndValues);
        return this;
    }

    /** Leaves the field out if it is false, which Lua reads the same. */
    public RequestJson flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    public byte[] bytes() {
        StringBuilder text = new StringBuilder(384);
        write(this, text);
        return text.toString().getBytes(UTF_8);
    }

    private static void write(Object value, StringBuilder text) {
        if (value instanceof String string) {
            writeString(string, text);
        } else if (value instanceof RequestJson object) {
            text.append('{');
            for (int i = 0; i < object.namesAndValues.size(); i += 2) {
                write(object.namesAndValues.get(i), i == 0 ? text : text.append(','));
                write(object.namesAndValues.get(i + 1), text.append(':'));
            }
            text.append('}');
        } else if (value instanceof Collection<?> elements) {
            String separator = "";
            text.append('[');
            for (Object element : elements) {
                write(element, text.append(separator));
                separator = ",";
            }
            text.append(']');
        } else {
            text.append(value);
        }
    }

    private static void writeString(String value, StringBuilder text) {
        text.append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                text.append(String.format("\\u%04x", (int) c));
            } else {
                text.append(c);
            }
        }
        text.append('"');
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RequestJson that && namesAndValues.equals(that.namesAndValues);
    }

    @Override
    public int hashCode() {
        return namesAndValues.hashCode();
    }
}
