package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.TimerHistoryEntry;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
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

    /** How many changes each timer keeps for one session. lib/history.lua has the same number. */
    public static final int MAX_PER_SESSION = 50;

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

    /** Returns the action that a settlement is recorded as, or null if it is not recorded. */
    public static @Nullable String actionOf(Settlement sent) {
        Settlement settlement = unwrap(sent);
        if (settlement instanceof Settlement.Finish finish) {
            return finish.fired() ? "handled" : "dropped";
        } else if (settlement instanceof Settlement.Advance) {
            return "handled";
        } else if (settlement instanceof Settlement.Defer defer) {
            return defer.withinLifetime() ? "snoozed" : "postponed";
        } else if (settlement instanceof Settlement.Retry) {
            return "failed";
        }
        return settlement instanceof Settlement.Bury ? "dead" : null;
    }

    /** Returns the settlement's error, if it has one, as one short line. */
    public static String textOf(Settlement sent) {
        Settlement settlement = unwrap(sent);
        if (settlement instanceof Settlement.Retry retry) {
            return textOf(retry.error());
        }
        return settlement instanceof Settlement.Bury bury ? textOf(bury.error()) : "";
    }

    private static Settlement unwrap(Settlement sent) {
        if (sent instanceof Settlement.Answered answered) {
            return unwrap(answered.settlement());
        }
        return sent instanceof Settlement.KeepingStage keeping ? unwrap(keeping.settlement()) : sent;
    }

    private static String textOf(String error) {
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

    /** Returns a new name for this instance, without spaces. Looking up the host's name can be slow. */
    public static String nameInstance() {
        String random = Integer.toHexString(ThreadLocalRandom.current().nextInt(0x1000, 0x10000));
        return hostName().replaceAll("\\s", "_") + ":" + ProcessHandle.current().pid() + ":" + random;
    }

    private static String hostName() {
        try {
            String given = System.getenv("HOSTNAME");
            return given != null ? given : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown";
        }
    }
}
