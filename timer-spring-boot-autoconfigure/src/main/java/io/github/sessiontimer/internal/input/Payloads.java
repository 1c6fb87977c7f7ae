package io.github.sessiontimer.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.SessionTimerException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.ParameterizedTypeReference;

/** Stores a {@code String} or {@code byte[]} as it is, and anything else as JSON. */
public final class Payloads {

    private final BeanFactory beans;
    private final @Nullable ClassLoader classLoader;
    private volatile @Nullable PayloadMapper json;

    public Payloads(BeanFactory beans, @Nullable ClassLoader classLoader) {
        this.beans = beans;
        this.classLoader = classLoader;
    }

    public byte[] encode(Object payload) {
        if (payload instanceof byte[] bytes) {
            Limits.checkPayloadSize(bytes.length);
            return bytes.clone();
        }
        if (payload instanceof String text) {
            long length = Limits.utf8Length(text);
            if (length < 0) {
                throw new IllegalArgumentException(
                        "The payload holds an unpaired surrogate, which UTF-8 cannot carry. Pass it as byte[].");
            }
            Limits.checkPayloadSize(length);
            return text.getBytes(UTF_8);
        }
        return writeJson(payload);
    }

    private byte[] writeJson(Object payload) {
        PayloadBuffer json = new PayloadBuffer();
        try {
            json().write(payload, json);
        } catch (IOException | RuntimeException e) {
            if (!json.overflowed()) {
                throw new IllegalArgumentException(
                        "The payload, a " + payload.getClass().getName() + ", cannot be written as JSON: "
                                + Limits.excerpt(e.getMessage()),
                        e);
            }
        }
        if (json.overflowed()) {
            throw Limits.payloadTooLarge("more than " + Limits.MAX_PAYLOAD_BYTES);
        }
        return json.toByteArray();
    }

    @SuppressWarnings("unchecked") // The value was read as this type.
    public <T> @Nullable T decode(byte[] payload, Class<T> type) {
        return (T) read(payload, type);
    }

    @SuppressWarnings("unchecked") // The value was read as this type.
    public <T> @Nullable T decode(byte[] payload, ParameterizedTypeReference<T> type) {
        return (T) read(payload, type.getType());
    }

    private @Nullable Object read(byte[] payload, Type type) {
        if (type == byte[].class) {
            return payload.clone();
        }
        try {
            return type == String.class
                    ? UTF_8.newDecoder().decode(ByteBuffer.wrap(payload)).toString()
                    : json().read(payload, type);
        } catch (IOException e) {
            String reason = e instanceof CharacterCodingException ? "it is not UTF-8" : e.getMessage();
            throw new SessionTimerException("The payload cannot be read as " + type.getTypeName() + ": " + reason, e);
        }
    }

    /** Looks the mapper up at its first use, as most applications never need one. */
    private PayloadMapper json() throws IOException {
        PayloadMapper known = json;
        if (known == null) {
            known = PayloadMapper.of(beans, classLoader);
            json = known;
        }
        return known;
    }
}
