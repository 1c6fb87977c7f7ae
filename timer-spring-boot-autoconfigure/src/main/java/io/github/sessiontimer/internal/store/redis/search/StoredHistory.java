package io.github.sessiontimer.internal.store.redis.search;

import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.internal.store.HistoryNote;
import io.github.sessiontimer.internal.store.TimerDefinition;
import io.github.sessiontimer.internal.store.redis.script.Sequences;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the text that lib/history.lua writes. A line that is damaged is left out. */
final class StoredHistory {

    private static final Pattern HEADER = Pattern.compile("\\d+ (\\d{1,18})\n");
    private static final Pattern LINE = Pattern.compile(
            "^(\\d{1,18}) (\\w+) (\\S*) (\\d*) (\\d{0,18}) (\\S*) (.*)$", Pattern.MULTILINE | Pattern.UNIX_LINES);

    private StoredHistory() {}

    /** Returns the changes that have not run out by {@code now}. */
    static List<TimerHistoryEntry> read(TimerDefinition timer, String text, long now) {
        Matcher header = HEADER.matcher(text);
        if (!header.lookingAt()) {
            return List.of();
        }
        long keep = Long.parseLong(header.group(1));
        return LINE.matcher(text)
                .results()
                .map(StoredHistory::noteOf)
                .filter(note -> note.at() + keep > now)
                .map(note -> note.toEntry(timer))
                .toList();
    }

    private static HistoryNote noteOf(MatchResult line) {
        return new HistoryNote(
                Long.parseLong(line.group(1)),
                line.group(2),
                line.group(3).isEmpty() ? null : line.group(3),
                Sequences.decode(line.group(4).isEmpty() ? null : line.group(4)),
                line.group(5).isEmpty() ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(line.group(5))),
                line.group(6),
                line.group(7));
    }
}
