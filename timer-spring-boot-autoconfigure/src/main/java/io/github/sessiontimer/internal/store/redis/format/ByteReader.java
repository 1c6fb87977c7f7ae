package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} has written. Throws a {@link RuntimeException} if the bytes are cut short. */
final class ByteReader {

    private final ByteBuffer bytes;

    ByteReader(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes);
    }

    boolean hasMore() {
        return bytes.hasRemaining();
    }

    long number(int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | oneByte();
        }
        return value;
    }

    int oneByte() {
        return Byte.toUnsignedInt(bytes.get());
    }

    byte[] raw(long length) {
        if (length < 0 || length > bytes.remaining()) {
            throw new IllegalArgumentException("The bytes are cut short.");
        }
        byte[] read = new byte[(int) length];
        bytes.get(read);
        return read;
    }

    String rest() {
        return new String(raw(bytes.remaining()), UTF_8);
    }

    long time() {
        return number(ByteWriter.TIME_BYTES);
    }

    @Nullable
    String shortText() {
        int length = oneByte();
        return length == 0 ? null : new String(raw(length), UTF_8);
    }

    OptionalLong sequence() {
        boolean present = oneByte() != 0;
        long number = number(Long.BYTES) ^ Long.MIN_VALUE;
        return present ? OptionalLong.of(number) : OptionalLong.empty();
    }

    long compact() {
        long zigzag = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = oneByte();
            zigzag |= (long) (next & 0x7F) << shift;
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    byte[] sized() {
        return raw(compact());
    }

    String text() {
        return new String(sized(), UTF_8);
    }
}
