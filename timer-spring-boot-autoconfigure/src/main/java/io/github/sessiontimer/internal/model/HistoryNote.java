package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.TimerHistoryEntry;
import io.github.sessiontimer.internal.definition.Micros;
import io.github.sessiontimer.internal.definition.TimerDefinition;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One change in a session's history, as a store keeps it.
 *
 * @param stage as the entry names it
 * @param next the timer's next deadline or attempt after the change, if it waits for one
 */
public record HistoryNote(
        long at,
        String action,
        @Nullable String stage,
        OptionalLong sequence,
        OptionalLong next,
        String instance,
        String text) {

    /** How many changes each timer keeps for one session. The oldest makes way, unless it is the latest start. */
    public static final int MAX_PER_SESSION = 50;

    public static final String STARTED = "started";

    private static final int MAX_TEXT_LENGTH = 200;

    /** A JSON parser's complaint quotes the payload. The log of the instance that failed has all of it. */
    private static final Pattern QUOTED_PAYLOAD = Pattern.compile("(?s)(The payload cannot be read as .+?): .*");

    public TimerHistoryEntry toEntry(TimerDefinition timer) {
        String detail = text;
        if (next.isPresent()) {
            String when = nameOfNext() + " at " + Micros.toInstant(next.getAsLong());
            detail = text.isEmpty() ? when : text + "; " + when;
        }
        return new TimerHistoryEntry(
                Micros.toInstant(at), timer.name(), timer.stageOrFirst(stage), action, detail, instance, sequence);
    }

    private String nameOfNext() {
        return switch (action) {
            case "failed" -> "next attempt";
            case "handled", "given_up" -> "next stage";
            default -> "due";
        };
    }

    /** Returns the place of the latest start among the notes, or -1. */
    public static int latestStart(List<HistoryNote> notes) {
        return notes.stream().map(HistoryNote::action).toList().lastIndexOf(STARTED);
    }

    public HistoryNote by(String instanceName) {
        return new HistoryNote(at, action, stage, sequence, next, instanceName, text);
    }

    HistoryNote at(long time) {
        return new HistoryNote(time, action, stage, sequence, next, instance, text);
    }

    /** Returns an error as one short line. */
    static String textOf(String error) {
        return withoutPayload(error)
                .codePoints()
                .limit(MAX_TEXT_LENGTH)
                .map(c -> Character.isISOControl(c) ? ' ' : c)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    /** Cuts an error off where it would begin to quote a payload that could not be read. */
    public static String withoutPayload(String error) {
        return QUOTED_PAYLOAD.matcher(error).replaceFirst("$1");
    }
}
