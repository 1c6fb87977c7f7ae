package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Writes a script's request. The starter cannot count on its host for a JSON library, and needs no more than this. */
final class Json {

    private final StringBuilder text = new StringBuilder(384);
    private boolean afterValue;

    /** Opens an object: the outermost, or an element of an array. */
    Json object() {
        return open('{');
    }

    Json object(String name) {
        return name(name).open('{');
    }

    Json endObject() {
        return close('}');
    }

    Json array() {
        return open('[');
    }

    Json array(String name) {
        return name(name).open('[');
    }

    Json endArray() {
        return close(']');
    }

    Json add(long value) {
        separate().append(value);
        return this;
    }

    Json put(String name, long value) {
        return name(name).add(value);
    }

    Json put(String name, double value) {
        name(name).separate().append(value);
        return this;
    }

    Json put(String name, boolean value) {
        name(name).separate().append(value);
        return this;
    }

    /** Leaves the field out if it is false, which Lua reads the same. */
    Json flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    Json put(String name, String value) {
        name(name).separate().append('"');
        for (int i = 0; i < value.length(); i++) {
            char c = value.charAt(i);
            if (c < ' ' || c == '"' || c == '\\') {
                text.append(String.format("\\u%04x", (int) c));
            } else {
                text.append(c);
            }
        }
        text.append('"');
        return this;
    }

    byte[] bytes() {
        return text.toString().getBytes(UTF_8);
    }

    private Json name(String name) {
        separate().append('"').append(name).append("\":");
        afterValue = false;
        return this;
    }

    private Json open(char bracket) {
        separate().append(bracket);
        afterValue = false;
        return this;
    }

    private Json close(char bracket) {
        text.append(bracket);
        afterValue = true;
        return this;
    }

    private StringBuilder separate() {
        if (afterValue) {
            text.append(',');
        }
        afterValue = true;
        return text;
    }
}
