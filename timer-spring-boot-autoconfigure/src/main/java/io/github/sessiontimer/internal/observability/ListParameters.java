package io.github.sessiontimer.internal.observability;

import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The query string of a list or a count, as it was typed. A parameter that is empty counts as absent, as in a form. */
record ListParameters(
        @Nullable String state,
        @Nullable String group,
        @Nullable String dueBefore,
        @Nullable String limit,
        @Nullable String after) {

    TimerQuery toQuery(String timer) {
        TimerQuery query = TimerQuery.of(timer);
        query = given(state).map(ListParameters::readState).map(query::state).orElse(query);
        query = given(dueBefore)
                .map(ListParameters::readInstant)
                .map(query::dueBefore)
                .orElse(query);
        query = given(limit).map(ListParameters::readLimit).map(query::limit).orElse(query);
        query = given(after).map(query::after).orElse(query);
        // Spaces are part of a group's name.
        return group == null || group.isEmpty() ? query : query.group(group);
    }

    private static Optional<String> given(@Nullable String text) {
        return Optional.ofNullable(text).map(String::strip).filter(stripped -> !stripped.isEmpty());
    }

    private static TimerStatus.State readState(String text) {
        try {
            return TimerStatus.State.valueOf(text.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Unknown state '" + text + "'. It is pending, paused, firing, retrying or dead.", e);
        }
    }

    /** A plus sign that was not URL-encoded arrives as a space. */
    private static Instant readInstant(String text) {
        try {
            return OffsetDateTime.parse(
                            text.replaceFirst("^(\\d{4}-\\d\\d-\\d\\d) ", "$1T").replace(' ', '+'))
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "dueBefore is '" + text + "'. It must be a date, a time and an offset, such as"
                            + " 2027-03-26T15:00:00Z or 2027-03-26T16:00+01:00.",
                    e);
        }
    }

    private static int readLimit(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(
                    "The limit is '" + text + "'. It must be a whole number from 1 to " + TimerQuery.MAX_LIMIT + ".",
                    e);
        }
    }
}
