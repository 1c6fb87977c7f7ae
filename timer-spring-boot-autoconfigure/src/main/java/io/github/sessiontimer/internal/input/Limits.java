package io.github.sessiontimer.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Refuses input that is past a limit, before anything is written. */
public final class Limits {

    /** Ten years, however many of them are leap years. */
    public static final Duration MAX_SPAN = Duration.ofDays(3653);

    static final int MAX_SESSION_ID_BYTES = 512;
    static final int MAX_HOURS_BYTES = 512;
    static final int MAX_GROUP_BYTES = 128;
    static final int MAX_PAYLOAD_BYTES = 256 * 1024;

    private static final int MAX_EXCERPT_CHARS = 500;

    private Limits() {}

    public static void checkSessionId(@Nullable String sessionId) {
        checkName("session id", sessionId, MAX_SESSION_ID_BYTES);
    }

    public static String checkGroup(@Nullable String group) {
        return checkName("group", group, MAX_GROUP_BYTES);
    }

    private static String checkName(String what, @Nullable String name, int maxBytes) {
        if (name == null || name.isEmpty()) {
            throw badName(what, name == null ? "is null" : "is empty", maxBytes);
        }
        long bytes = utf8Length(name);
        if (bytes < 0) {
            throw badName(what, "holds an unpaired surrogate, which UTF-8 cannot carry", maxBytes);
        }
        if (bytes > maxBytes) {
            throw badName(what, "has " + bytes + " bytes", maxBytes);
        }
        return name;
    }

    /** Reads a session id that another program has written. Returns null if it is not 1 to 512 bytes of UTF-8. */
    public static @Nullable String sessionIdOf(byte[] bytes) {
        if (bytes.length == 0 || bytes.length > MAX_SESSION_ID_BYTES) {
            return null;
        }
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }

    private static IllegalArgumentException badName(String what, String flaw, int maxBytes) {
        return new IllegalArgumentException(
                "The " + what + " " + flaw + ". It must be 1 to " + maxBytes + " bytes of UTF-8.");
    }

    /** Returns how many bytes the text has in UTF-8, or -1 if it holds an unpaired surrogate. */
    static long utf8Length(String text) {
        int chars = text.length();
        long bytes = chars;
        for (int i = 0; i < chars; i++) {
            char c = text.charAt(i);
            if (c < 0x80) {
                continue;
            }
            bytes += c < 0x800 ? 1 : 2;
            if (Character.isSurrogate(c) && (++i == chars || !Character.isSurrogatePair(c, text.charAt(i)))) {
                return -1;
            }
        }
        return bytes;
    }

    /** Checks the name of business hours, which is stored with each timer that counts in them. */
    public static String checkHours(String name) {
        long bytes = utf8Length(name);
        if (bytes < 1 || bytes > MAX_HOURS_BYTES) {
            throw new IllegalArgumentException(
                    "The name of business hours must be 1 to " + MAX_HOURS_BYTES + " bytes of UTF-8.");
        }
        return name;
    }

    public static Duration checkSpan(String what, @Nullable Duration span) {
        if (span == null || span.isNegative() || span.compareTo(MAX_SPAN) > 0) {
            throw new IllegalArgumentException("The " + what + " is " + span + ". It must be 0 to 10 years.");
        }
        return span;
    }

    public static Instant checkDeadline(Instant deadline, Instant now) {
        if (deadline.isAfter(now.plus(MAX_SPAN))) {
            throw new IllegalArgumentException("The deadline is " + deadline + ". It must be at most 10 years away.");
        }
        return deadline;
    }

    /** Another host's clock may be a little ahead, so less than a second does not count as the future. */
    public static Instant checkStartedAt(Instant startedAt, Instant now) {
        if (!startedAt.isBefore(now.plusSeconds(1)) || startedAt.isBefore(now.minus(MAX_SPAN))) {
            throw new IllegalArgumentException("startedAt is " + startedAt + ", and now is " + now
                    + ". It must not be in the future, or more than 10 years ago.");
        }
        return startedAt;
    }

    static void checkPayloadSize(long bytes) {
        if (bytes > MAX_PAYLOAD_BYTES) {
            throw payloadTooLarge(Long.toString(bytes));
        }
    }

    static IllegalArgumentException payloadTooLarge(String bytes) {
        return new IllegalArgumentException("The payload has " + bytes + " bytes. The limit is 256 KiB ("
                + MAX_PAYLOAD_BYTES + " bytes): store the data elsewhere and pass its id.");
    }

    /** Returns as much of the input as an error message may repeat. */
    public static String excerpt(@Nullable String input) {
        if (input == null || input.length() <= MAX_EXCERPT_CHARS) {
            return String.valueOf(input);
        }
        int end = MAX_EXCERPT_CHARS - (Character.isHighSurrogate(input.charAt(MAX_EXCERPT_CHARS - 1)) ? 1 : 0);
        return input.substring(0, end) + "... (" + input.length() + " characters)";
    }
}
