package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Writes a script's request. The starter cannot count on its host for a JSON library, and needs no more than this. */
public final class RequestJson {

    private final StringBuilder text = new StringBuilder(384);
    private boolean afterValue;

    /** Opens an object: the outermost, or an element of an array. */
    public RequestJson object() {
        return open('{');
    }

    public RequestJson object(String name) {
        return name(name).open('{');
    }

    public RequestJson endObject() {
        return close('}');
    }

    public RequestJson array() {
        return open('[');
    }

    public RequestJson array(String name) {
        return name(name).open('[');
    }

    public RequestJson endArray() {
        return close(']');
    }

    public RequestJson add(long value) {
        separate().append(value);
        return this;
    }

    public RequestJson put(String name, long value) {
        return name(name).add(value);
    }

    public RequestJson put(String name, double value) {
        name(name).separate().append(value);
        return this;
    }

    public RequestJson put(String name, boolean value) {
        name(name).separate().append(value);
        return this;
    }

    /** Leaves the field out if it is false, which Lua reads the same. */
    public RequestJson flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    public RequestJson put(String name, String value) {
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

    public byte[] bytes() {
        return text.toString().getBytes(UTF_8);
    }

    private RequestJson name(String name) {
        separate().append('"').append(name).append("\":");
        afterValue = false;
        return this;
    }

    private RequestJson open(char bracket) {
        separate().append(bracket);
        afterValue = false;
        return this;
    }

    private RequestJson close(char bracket) {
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
