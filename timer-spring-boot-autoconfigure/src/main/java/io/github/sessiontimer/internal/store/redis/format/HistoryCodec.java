package io.github.sessiontimer.internal.store.redis.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.github.sessiontimer.internal.model.HistoryNote;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;

/**
 * Writes the notes that lib/history.lua adds to a session's history, and reads a whole history. That has {@code
 * keep-history} in 7 bytes, a byte for the number of notes, a byte for the place of the latest start among them, and the
 * notes, oldest first, each behind its length in 2 bytes.
 */
public final class HistoryCodec {

    private static final int LENGTH_BYTES = 2;

    private HistoryCodec() {}

    public static byte[] encode(HistoryNote note) {
        byte[] text = note.text().getBytes(UTF_8);
        return new ByteWriter(96)
                .shortText(note.action())
                .time(note.at())
                .time(note.next().orElse(0))
                .shortText(note.stage())
                .sequence(note.sequence())
                .shortText(note.instance())
                .number(text.length, LENGTH_BYTES)
                .raw(text)
                .toBytes();
    }

    /** Returns a whole history, as lib/history.lua would have built it from these notes. */
    public static byte[] encode(long keep, List<HistoryNote> notes) {
        ByteWriter out = new ByteWriter(96 * notes.size())
                .time(keep)
                .oneByte(notes.size())
                .oneByte(HistoryNote.latestStart(notes) + 1);
        notes.stream()
                .map(HistoryCodec::encode)
                .forEach(note -> out.number(note.length, LENGTH_BYTES).raw(note));
        return out.toBytes();
    }

    /** Returns the notes that are still kept at this time, oldest first. No bytes stand for no history. */
    public static List<HistoryNote> decode(byte[] history, long now) {
        List<HistoryNote> notes = new ArrayList<>();
        try {
            ByteReader in = new ByteReader(history);
            long keep = in.hasMore() ? in.time() : 0;
            in.raw(in.hasMore() ? 2 : 0); // The count and the latest start, which only the script needs.
            while (in.hasMore()) {
                HistoryNote note = read(new ByteReader(in.raw(in.number(LENGTH_BYTES))));
                if (note.at() + keep > now) {
                    notes.add(note);
                }
            }
            return notes;
        } catch (RuntimeException damaged) {
            return notes;
        }
    }

    private static HistoryNote read(ByteReader in) {
        String action = requireNonNull(in.shortText());
        long at = in.time();
        long next = in.time();
        return new HistoryNote(
                at,
                action,
                in.shortText(),
                in.sequence(),
                next == 0 ? OptionalLong.empty() : OptionalLong.of(next),
                Objects.requireNonNullElse(in.shortText(), ""),
                new String(in.raw(in.number(LENGTH_BYTES)), UTF_8));
    }
}
