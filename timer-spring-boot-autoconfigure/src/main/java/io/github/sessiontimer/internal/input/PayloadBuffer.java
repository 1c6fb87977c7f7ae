package io.github.sessiontimer.internal.input;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Takes a payload as it is written, and fails the writer at the limit, so that a huge one is never held whole. */
final class PayloadBuffer extends OutputStream {

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    private boolean overflowed;

    @Override
    public void write(int value) throws IOException {
        requireRoom(1);
        bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) throws IOException {
        requireRoom(length);
        bytes.write(values, offset, length);
    }

    private void requireRoom(int length) throws IOException {
        overflowed |= length > Limits.MAX_PAYLOAD_BYTES - bytes.size();
        if (overflowed) {
            throw new IOException("The payload is too large.");
        }
    }

    /** The mapper, or a serializer of the application, may have wrapped or swallowed the exception. */
    boolean overflowed() {
        return overflowed;
    }

    byte[] toByteArray() {
        return bytes.toByteArray();
    }
}
