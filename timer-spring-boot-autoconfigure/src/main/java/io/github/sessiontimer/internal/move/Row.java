package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What some tables hold under one name. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Row(byte[] name, List<Table> tables, List<byte @Nullable []> values) {

    byte @Nullable [] in(Table table) {
        return values.get(tables.indexOf(table));
    }

    /** A score that was set by hand may be negative or infinite. */
    OptionalLong number(Table table) {
        byte[] text = in(table);
        try {
            return text == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(Math.max(
                            0, (long) Double.parseDouble(new String(text, US_ASCII).replace("inf", "Infinity"))));
        } catch (NumberFormatException damaged) {
            return OptionalLong.empty();
        }
    }
}
