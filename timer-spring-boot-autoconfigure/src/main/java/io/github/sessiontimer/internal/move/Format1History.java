package io.github.sessiontimer.internal.move;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.model.HistoryNote;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * A session's history in format 1. It is a line {@code <count> <keep-history>}, and then one for each change:
 * {@code <time> <action> <stage> <sequence> <next deadline> <instance> <text>}.
 */
record Format1History(long keep, List<HistoryNote> notes) {

    /** Reads up to the first line that is damaged. */
    static Format1History of(byte[] stored) {
        String[] lines = new String(stored, UTF_8).split("\n", -1);
        List<HistoryNote> notes = new ArrayList<>();
        long keep = 0;
        try {
            keep = Long.parseLong(lines[0].split(" ", -1)[1]);
            for (int i = 1; i < lines.length - 1 && notes.size() < HistoryNote.MAX_PER_SESSION; i++) {
                notes.add(note(lines[i].split(" ", 7)));
            }
            return new Format1History(keep, notes);
        } catch (NumberFormatException | IndexOutOfBoundsException damaged) {
            return new Format1History(keep, notes);
        }
    }

    long endsAt() {
        return notes.get(notes.size() - 1).at() + keep;
    }

    private static HistoryNote note(String[] parts) {
        return new HistoryNote(
                Long.parseLong(parts[0]),
                parts[1],
                parts[2].isEmpty() ? null : parts[2],
                Format1Record.sequenceOf(parts[3]),
                parts[4].isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(parts[4])),
                parts[5],
                HistoryNote.withoutPayload(parts[6]));
    }
}
