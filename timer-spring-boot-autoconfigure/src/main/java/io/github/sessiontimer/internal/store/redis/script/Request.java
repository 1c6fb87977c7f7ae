package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.redis.format.ByteWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * A map in a script's request, which travels as MessagePack. Redis reads that by itself, and it carries bytes as they
 * are. The starter writes the few forms that it needs, rather than add a library to its host.
 */
public final class Request {

    private final List<Object> namesAndValues = new ArrayList<>(8);

    public static Request of(Map<String, ?> values) {
        Request map = new Request();
        values.forEach(map::put);
        return map;
    }

    /** The value is text, bytes, a number, a boolean, another map, or a list of these. */
    public Request put(String name, Object value) {
        namesAndValues.add(name);
        namesAndValues.add(value);
        return this;
    }

    public Request putAll(Request other) {
        namesAndValues.addAll(other.namesAndValues);
        return this;
    }

    /** Leaves the field out if it is false, which Lua reads the same. */
    public Request flag(String name, boolean value) {
        return value ? put(name, true) : this;
    }

    /** Leaves the field out if the collection is empty. */
    public Request putIfAny(String name, Collection<?> values) {
        return values.isEmpty() ? this : put(name, values);
    }

    public boolean isEmpty() {
        return namesAndValues.isEmpty();
    }

    public byte[] bytes() {
        ByteWriter out = new ByteWriter(1024);
        write(this, out);
        return out.toBytes();
    }

    static void write(Object value, ByteWriter out) {
        if (value instanceof Boolean flag) {
            out.oneByte(flag ? 0xC3 : 0xC2);
        } else if (value instanceof Double fraction) {
            out.oneByte(0xCB).number(Double.doubleToLongBits(fraction), Long.BYTES);
        } else if (value instanceof Number number) {
            boolean fitsFirstByte = number.longValue() >= 0 && number.longValue() < 0x80;
            (fitsFirstByte ? out : out.oneByte(0xD3)).number(number.longValue(), fitsFirstByte ? 1 : Long.BYTES);
        } else if (value instanceof String text) {
            write(text.getBytes(UTF_8), out);
        } else if (value instanceof byte[] bytes) {
            length(out, bytes.length, 0xA0, 32, 0xDB).raw(bytes);
        } else if (value instanceof PackedList list) {
            length(out, list.size, 0x90, 16, 0xDD).raw(list.bytes);
        } else if (value instanceof Request map) {
            length(out, map.namesAndValues.size() / 2, 0x80, 16, 0xDF);
            map.namesAndValues.forEach(each -> write(each, out));
        } else {
            Collection<?> elements = (Collection<?>) value;
            length(out, elements.size(), 0x90, 16, 0xDD);
            elements.forEach(each -> write(each, out));
        }
    }

    /** A length below the limit is added to the short form's first byte. Any other follows the long form's. */
    private static ByteWriter length(ByteWriter out, int length, int shortForm, int limit, int longForm) {
        return length < limit
                ? out.oneByte(shortForm + length)
                : out.oneByte(longForm).number(length, Integer.BYTES);
    }
}
