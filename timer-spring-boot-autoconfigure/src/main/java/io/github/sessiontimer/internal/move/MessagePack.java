package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Reads the forms of MessagePack that Redis's scripts write. */
final class MessagePack {

    /** A record has a successor, and nothing deeper. */
    private static final int MAX_DEPTH = 4;

    private final ByteBuffer in;

    private MessagePack(byte[] bytes) {
        this.in = ByteBuffer.wrap(bytes);
    }

    /** Returns text, a long, a boolean, or a map of these by name. Throws a {@link RuntimeException} at anything else. */
    static Object read(byte[] bytes) {
        return new MessagePack(bytes).value(0);
    }

    private Object value(int depth) {
        int form = Byte.toUnsignedInt(in.get());
        if (form < 0x80 || form >= 0xE0) {
            return (long) (byte) form;
        } else if (form < 0x90) {
            return map(form - 0x80, depth);
        } else if (form >= 0xA0 && form < 0xC0) {
            return text(form - 0xA0);
        }
        return switch (form) {
            case 0xC2, 0xC3 -> (Object) (form == 0xC3);
            case 0xCA -> (long) in.getFloat();
            case 0xCB -> (long) in.getDouble();
            case 0xCC, 0xCD, 0xCE, 0xCF -> unsigned(1 << (form - 0xCC));
            case 0xD0 -> (long) in.get();
            case 0xD1 -> (long) in.getShort();
            case 0xD2 -> (long) in.getInt();
            case 0xD3 -> in.getLong();
            case 0xD9, 0xDA, 0xDB -> text(unsigned(1 << (form - 0xD9)));
            case 0xDE -> map(unsigned(2), depth);
            default -> throw new IllegalArgumentException("No record has the form " + form + ".");
        };
    }

    private long unsigned(int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | Byte.toUnsignedInt(in.get());
        }
        return value;
    }

    private String text(long length) {
        if (length > in.remaining()) {
            throw new IllegalArgumentException("The bytes are cut short.");
        }
        byte[] bytes = new byte[(int) length];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }

    private Map<Object, Object> map(long size, int depth) {
        if (depth == MAX_DEPTH) {
            throw new IllegalArgumentException("The maps are nested too deeply.");
        }
        Map<Object, Object> map = new HashMap<>();
        for (long i = 0; i < size; i++) {
            map.put(value(depth + 1), value(depth + 1));
        }
        return map;
    }
}
