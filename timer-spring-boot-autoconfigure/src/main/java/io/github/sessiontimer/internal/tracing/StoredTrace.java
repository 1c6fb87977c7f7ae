package io.github.sessiontimer.internal.tracing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The span in which a timer was started, and the headers that the host's propagator made for it.
 *
 * <p>It is stored as text of at most 2 KiB. The first line is {@code <trace id> <span id> <1 if sampled, or 0>}. A line
 * with the name and a line with the value follow for each header, with backslashes and line breaks escaped.
 */
public record StoredTrace(String traceId, String spanId, boolean sampled, Map<String, String> headers) {

    static final int MAX_BYTES = 2048;

    private static final Pattern SPAN = Pattern.compile("([0-9a-f]{16}|[0-9a-f]{32}) ([0-9a-f]{16}) ([01])");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\n])");

    public String encode() {
        StringBuilder text = new StringBuilder(traceId + " " + spanId + (sampled ? " 1" : " 0"));
        headers.forEach((name, value) ->
                text.append('\n').append(escape(name)).append('\n').append(escape(value)));
        return text.toString();
    }

    /** Returns nothing for a text that is damaged. */
    static Optional<StoredTrace> decode(String text) {
        String[] lines = text.split("\n", -1);
        Matcher span = SPAN.matcher(lines[0]);
        if (!span.matches() || lines.length % 2 == 0) {
            return Optional.empty();
        }
        Map<String, String> headers = new LinkedHashMap<>();
        for (int i = 1; i < lines.length; i += 2) {
            headers.put(unescape(lines[i]), unescape(lines[i + 1]));
        }
        return Optional.of(
                new StoredTrace(span.group(1), span.group(2), span.group(3).equals("1"), headers));
    }

    /** Returns this trace without as many of its longest headers as it takes to fit. No value is ever cut short. */
    StoredTrace withinLimit() {
        List<String> longestFirst = headers.keySet().stream()
                .sorted(Comparator.comparingInt((String name) ->
                                Objects.requireNonNull(headers.get(name)).length())
                        .reversed())
                .toList();
        Map<String, String> fewer = new LinkedHashMap<>(headers);
        StoredTrace trace = new StoredTrace(traceId, spanId, sampled, fewer);
        long chars = headers.values().stream().mapToLong(String::length).sum();
        for (String name : longestFirst) {
            // What is plainly too long is not encoded, which would copy it several times.
            if (chars <= MAX_BYTES && trace.encode().getBytes(UTF_8).length <= MAX_BYTES) {
                break;
            }
            chars -= Objects.requireNonNull(fewer.remove(name)).length();
        }
        return trace;
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\n", "\\n");
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> escape.group(1).equals("n") ? "\n" : "\\\\");
    }
}
