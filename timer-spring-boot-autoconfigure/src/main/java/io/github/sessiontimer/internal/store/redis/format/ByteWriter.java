package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Builds the bytes of a record or a request. Numbers have their most significant byte first, as scripts read them. */
public final class ByteWriter {

    /** Enough for any time, and few enough for Lua's numbers to hold those that scripts read. */
    static final int TIME_BYTES = 7;

    private byte[] bytes;
    private int size;

    public ByteWriter(int capacity) {
        this.bytes = new byte[capacity];
    }

    public ByteWriter number(long value, int width) {
        makeRoom(width);
        for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >> shift);
        }
        return this;
    }

    public ByteWriter oneByte(int value) {
        return number(value, 1);
    }

    public ByteWriter raw(byte[] more) {
        return raw(more, more.length);
    }

    public ByteWriter raw(ByteWriter more) {
        return raw(more.bytes, more.size);
    }

    private ByteWriter raw(byte[] more, int length) {
        makeRoom(length);
        System.arraycopy(more, 0, bytes, size, length);
        size += length;
        return this;
    }

    ByteWriter time(long time) {
        return number(time, TIME_BYTES);
    }

    /** Writes up to 255 bytes of text behind their length. Null is written as empty text. */
    ByteWriter shortText(@Nullable String text) {
        byte[] encoded = Objects.requireNonNullElse(text, "").getBytes(UTF_8);
        return oneByte(encoded.length).raw(encoded);
    }

    /** Writes whether there is a number, and then eight bytes that sort as it does. */
    ByteWriter sequence(OptionalLong number) {
        return oneByte(number.isPresent() ? 1 : 0).number(number.orElse(Long.MIN_VALUE) ^ Long.MIN_VALUE, Long.BYTES);
    }

    /** Writes a number in as few bytes as it needs: its zigzag form, seven bits at a time, the lowest first. */
    ByteWriter compact(long value) {
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            oneByte((int) (rest & 0x7F) | 0x80);
        }
        return oneByte((int) rest);
    }

    ByteWriter sized(byte[] more) {
        return compact(more.length).raw(more);
    }

    ByteWriter text(String text) {
        return sized(text.getBytes(UTF_8));
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void makeRoom(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, size + more));
        }
    }
}
