package io.github.sessiontimer.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that transitions only carry along: a payload, or an error's text. Nobody changes the array.
 *
 * @param bytes null if the store keeps them apart from the entry, and has not read them
 * @param storedAs the name under which it does so, or null
 */
@SuppressWarnings("ArrayRecordComponent") // It compares the bytes itself.
public record Blob(byte @Nullable [] bytes, @Nullable String storedAs) {

    public static @Nullable Blob of(byte @Nullable [] bytes) {
        return bytes == null ? null : new Blob(bytes, null);
    }

    public static Blob of(String text) {
        return new Blob(text.getBytes(UTF_8), null);
    }

    public String text() {
        return bytes == null ? "" : new String(bytes, UTF_8);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Blob that
                && Arrays.equals(bytes, that.bytes)
                && Objects.equals(storedAs, that.storedAs);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(bytes) + Objects.hashCode(storedAs);
    }

    @Override
    public String toString() {
        return bytes == null ? "stored as " + storedAs : bytes.length + " bytes";
    }
}
