package io.github.sessiontimer.internal.store.redis.script;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lua's numbers cannot hold every {@code long}, so sequence numbers travel as 20 digits that sort the same way. */
public final class Sequences {

    private Sequences() {}

    public static String encode(long sequence) {
        String digits = Long.toUnsignedString(sequence ^ Long.MIN_VALUE);
        return "0".repeat(20 - digits.length()) + digits;
    }

    /** Damaged digits read as no number, so that they cannot fail the other claims of their batch. */
    public static OptionalLong decode(@Nullable String digits) {
        try {
            return digits == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Long.parseUnsignedLong(digits) ^ Long.MIN_VALUE);
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }
}
