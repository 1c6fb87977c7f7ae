package io.github.sessiontimer.internal.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.sessiontimer.internal.input.Limits;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The two ways in which an old set spells a session id: as it is, or as a JSON string. */
final class MemberSpellings {

    /**
     * The characters that JSON escapes with one letter; {@code LETTERS} has those letters. Escaping a slash is
     * optional.
     */
    private static final String ESCAPED = "\"\\\b\f\n\r\t/";

    private static final String LETTERS = "\"\\bfnrt/";

    private MemberSpellings() {}

    /**
     * Returns the id as it is. An id that is itself in quotes has no plain spelling, because that would read as the
     * JSON spelling of another id; it gets the empty string.
     */
    static String plain(String sessionId) {
        return isQuoted(sessionId) ? "" : sessionId;
    }

    /** Spells the id as Jackson does. */
    static String quoted(String sessionId) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < sessionId.length(); i++) {
            char c = sessionId.charAt(i);
            int escape = c == '/' ? -1 : ESCAPED.indexOf(c);
            if (escape >= 0) {
                json.append('\\').append(LETTERS.charAt(escape));
            } else if (c < ' ') {
                json.append("\\u%04X".formatted((int) c));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }

    /** Returns null if the member spells no session id. {@link #skipReasonOf} says why. */
    static @Nullable String sessionIdOf(byte[] member) {
        String text = new String(member, UTF_8);
        if (!isQuoted(text)) {
            return Limits.sessionIdOf(member);
        }
        String id = Arrays.equals(text.getBytes(UTF_8), member) ? unquoted(text) : null;
        return id != null && id.equals(Limits.sessionIdOf(id.getBytes(UTF_8))) ? id : null;
    }

    /** Says why a member has no session id. */
    static SkipReason skipReasonOf(byte[] member) {
        if (member.length > 1 && member[0] == (byte) 0xAC && member[1] == (byte) 0xED) {
            return SkipReason.JAVA_SERIALIZED;
        }
        String text = new String(member, UTF_8);
        return isQuoted(text) && unquoted(text) == null ? SkipReason.BROKEN_QUOTES : SkipReason.NO_SESSION_ID;
    }

    private static boolean isQuoted(String text) {
        return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
    }

    private static @Nullable String unquoted(String json) {
        StringBuilder text = new StringBuilder();
        int end = json.length() - 1;
        for (int i = 1; i < end; i++) {
            char c = json.charAt(i);
            if (c != '\\' && c != '"' && c >= ' ') {
                text.append(c);
            } else if (c != '\\' || ++i == end) {
                return null;
            } else if (LETTERS.indexOf(json.charAt(i)) >= 0) {
                text.append(ESCAPED.charAt(LETTERS.indexOf(json.charAt(i))));
            } else if (i + 4 < end && json.substring(i, i + 5).matches("u\\p{XDigit}{4}")) {
                text.append((char) HexFormat.fromHexDigits(json, i + 1, i + 5));
                i += 4;
            } else {
                return null;
            }
        }
        return text.toString();
    }
}
