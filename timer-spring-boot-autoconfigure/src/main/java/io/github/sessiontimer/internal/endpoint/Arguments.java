package io.github.sessiontimer.internal.endpoint;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/** Reads the text that an operator has typed into a request. Each error names the argument. */
final class Arguments {

    /** Well above every valid argument. A JSON body, unlike an address, has no limit of its own. */
    private static final int MAX_LENGTH = 4096;

    private Arguments() {}

    static String requiredId(@Nullable String id) {
        return required("query parameter 'id'", id);
    }

    static String requiredField(String name, @Nullable String value) {
        return required("JSON field '" + name + "'", value);
    }

    private static String required(String what, @Nullable String value) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " is missing.");
        }
        checkLength(what, value);
        return value;
    }

    private static void checkLength(String what, String value) {
        if (value.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "The " + what + " has " + value.length() + " characters. The limit is " + MAX_LENGTH + ".");
        }
    }

    static int pageNumber(String page) {
        try {
            return Integer.parseInt(page);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "The page '" + page + "' is not a whole number from 0 to " + Integer.MAX_VALUE + ".", e);
        }
    }

    /** A space may stand for the T, and for a plus sign that was not URL-encoded. */
    static Instant instant(String name, String text) {
        checkLength("value of '" + name + "'", text);
        try {
            return OffsetDateTime.parse(text.strip()
                            .replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T")
                            .replace(' ', '+'))
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    name + " is '" + text + "'. It must be a date, a time and an offset, such as"
                            + " 2027-03-26T15:00:00Z or 2027-03-26T16:00+01:00.",
                    e);
        }
    }

    /** Spring would read a bare number as milliseconds, which an operator hardly means. */
    static Duration duration(String name, String text) {
        checkLength("value of '" + name + "'", text);
        String problem = name + " is '" + text + "'. It must be a duration with a unit, such as 90s, 10m or PT1H30M.";
        if (text.strip().matches("[+-]?[0-9]*")) {
            throw new IllegalArgumentException(problem);
        }
        try {
            return DurationStyle.detectAndParse(text.strip().replaceFirst("^([0-9]+) +([A-Za-z]+)$", "$1$2"));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
    }
}
