package io.github.sessiontimer.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.store.search.TimerSearch.Position;
import io.github.sessiontimer.internal.store.search.TimerSearch.Selection;
import java.util.Base64;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Turns a place in a list into opaque text and back. The text has a checksum over the place and the list, so a cursor
 * that was cut short, or comes from another list, is refused rather than skipping timers. {@code dueBefore} is left out
 * of it, as callers often compute that anew for each page.
 */
final class Cursors {

    /** Well above what the longest session id gives. */
    private static final int MAX_LENGTH = 4096;

    private Cursors() {}

    static String encode(Selection selection, Position position) {
        String place = position.time() + " " + position.tie() + " " + position.sessionId();
        CRC32 checksum = new CRC32();
        checksum.update(String.join(
                        " ",
                        selection.timer().name(),
                        selection.state().name() + (selection.stage() == null ? "" : ":" + selection.stage()),
                        selection.group(),
                        place)
                .getBytes(UTF_8));
        String text = Long.toHexString(checksum.getValue()) + " " + place;
        return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
    }

    static Position decode(Selection selection, String cursor) {
        Position position = cursor.length() > MAX_LENGTH ? null : parse(cursor.strip());
        if (position == null || !encode(selection, position).equals(cursor.strip())) {
            throw new IllegalArgumentException("The cursor is damaged, or belongs to another list. Pass the 'next' of"
                    + " a page with the same timer, state, stage and group, or no cursor for the first page.");
        }
        return position;
    }

    private static @Nullable Position parse(String cursor) {
        try {
            String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", 4);
            return parts.length < 4 ? null : new Position(Long.parseLong(parts[1]), Long.parseLong(parts[2]), parts[3]);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
