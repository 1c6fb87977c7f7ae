package io.github.sessiontimer.internal.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Session ids as one value: a MessagePack array of strings. Redis spends more on each argument and each element
 * of a reply than on packing them, and a script need not unpack what it does not look at.
 */
final class PackedIds {

    private static final int ARRAY_16 = 0xDC;
    private static final int SHORT_STRING = 0xA0;
    private static final int STRING_8 = 0xD9;
    private static final int STRING_16 = 0xDA;
    private static final int STRING_32 = 0xDB;

    private PackedIds() {}

    static byte[] pack(List<String> ids) {
        List<byte[]> encoded = new ArrayList<>(ids.size());
        int size = 1 + Short.BYTES;
        for (String id : ids) {
            byte[] bytes = id.getBytes(UTF_8);
            encoded.add(bytes);
            size += 1 + Integer.BYTES + bytes.length;
        }
        ByteBuffer packed = ByteBuffer.allocate(size).put((byte) ARRAY_16).putShort((short) ids.size());
        encoded.forEach(
                bytes -> packed.put((byte) STRING_32).putInt(bytes.length).put(bytes));
        return packed.array();
    }

    static List<String> unpack(byte[] packed) {
        List<String> ids = new ArrayList<>();
        ByteBuffer rest = ByteBuffer.wrap(packed);
        // The array's length is in its first byte, or in two more.
        if (Byte.toUnsignedInt(rest.get()) == ARRAY_16) {
            rest.getShort();
        }
        while (rest.hasRemaining()) {
            int type = Byte.toUnsignedInt(rest.get());
            int length = switch (type) {
                case STRING_8 -> Byte.toUnsignedInt(rest.get());
                case STRING_16 -> Short.toUnsignedInt(rest.getShort());
                case STRING_32 -> rest.getInt();
                default -> type - SHORT_STRING;
            };
            ids.add(new String(packed, rest.position(), length, UTF_8));
            rest.position(rest.position() + length);
        }
        return ids;
    }
}
