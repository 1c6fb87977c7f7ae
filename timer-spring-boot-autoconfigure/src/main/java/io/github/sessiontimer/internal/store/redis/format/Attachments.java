package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.model.Blob;
import io.github.sessiontimer.internal.model.Countdown;
import io.github.sessiontimer.internal.model.Entry;
import io.lettuce.core.codec.Base16;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides which payloads and errors are kept outside their record, so that no transition copies them. An attachment is
 * named by a digest of its bytes, so a timer and its successor share an equal payload.
 */
public final class Attachments {

    private static final int MAX_INLINE = 1024;

    /** A session can gather any number of dead letters. */
    private static final int MAX_INLINE_IF_DEAD = 64;

    private Attachments() {}

    /** Returns the name under which the blob is kept outside the countdown's record, or null if it is inside. */
    static @Nullable String nameOf(@Nullable Blob blob, Countdown countdown) {
        if (blob == null || blob.storedAs() != null) {
            return blob == null ? null : blob.storedAs();
        }
        byte[] bytes = requireNonNull(blob.bytes());
        boolean fits = bytes.length <= (countdown.state == Countdown.State.DEAD ? MAX_INLINE_IF_DEAD : MAX_INLINE);
        return fits ? null : Base16.digest(bytes);
    }

    /** Returns the entry's attachments by name. */
    public static Map<String, Blob> of(Entry entry) {
        Map<String, Blob> all = new HashMap<>(0);
        List<Countdown> countdowns = entry.countdowns();
        if (entry.successor != null) {
            countdowns.add(entry.successor);
        }
        for (Countdown countdown : countdowns) {
            add(all, countdown.payload, countdown);
            add(all, countdown.error, countdown);
        }
        return all;
    }

    private static void add(Map<String, Blob> all, @Nullable Blob blob, Countdown countdown) {
        String name = nameOf(blob, countdown);
        if (blob != null && name != null) {
            all.putIfAbsent(name, blob);
        }
    }

    /** Returns the attachment's field in the timer's hash. */
    public static byte[] field(byte[] sessionId, String name) {
        return new ByteWriter(sessionId.length + 41)
                .raw(sessionId)
                .oneByte(0xFF)
                .raw(name.getBytes(UTF_8))
                .toBytes();
    }
}
