package io.github.sessiontimer.server.json;

import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** Reads a duration as the configuration writes it. */
public final class Durations {

    public static final String HOW_TO_WRITE =
            "Write a whole number with ms, s, m, h or d, such as \"90s\", or ISO-8601 such as \"PT1M30S\".";

    private static final Pattern WITH_UNIT = Pattern.compile("(?i)\\d{1,18}(ms|s|m|h|d)|P[\\dDTHMS.,]{2,40}");

    private Durations() {}

    /** Returns null for anything else, such as a number without a unit or one with a sign. */
    public static @Nullable Duration parse(String text) {
        try {
            return WITH_UNIT.matcher(text).matches() ? DurationStyle.detectAndParse(text) : null;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }
}
