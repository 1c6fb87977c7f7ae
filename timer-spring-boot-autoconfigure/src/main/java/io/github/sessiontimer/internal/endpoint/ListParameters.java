package io.github.sessiontimer.internal.endpoint;

import io.github.sessiontimer.TimerQuery;
import io.github.sessiontimer.TimerStatus;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The query string of a list or a count, as it was typed. A parameter that is empty counts as absent, as in a form. */
record ListParameters(
        @Nullable String state,
        @Nullable String stage,
        @Nullable String group,
        @Nullable String dueBefore,
        @Nullable String order,
        @Nullable String limit,
        @Nullable String after) {

    /** Leaves out the cursor, whose meaning depends on the order. */
    TimerQuery toQuery(String timer) {
        TimerQuery query = TimerQuery.of(timer);
        query = given(state).map(ListParameters::readState).map(query::state).orElse(query);
        query = given(stage).map(query::stage).orElse(query);
        query = given(dueBefore)
                .map(text -> Arguments.instant("dueBefore", text))
                .map(query::dueBefore)
                .orElse(query);
        query = given(limit).map(ListParameters::readLimit).map(query::limit).orElse(query);
        // Spaces are part of a group's name.
        return group == null || group.isEmpty() ? query : query.group(group);
    }

    int limitOr(int fallback) {
        return given(limit).map(ListParameters::readLimit).orElse(fallback);
    }

    Optional<String> cursor() {
        return given(after);
    }

    boolean longestFirst(TimerQuery query) {
        Optional<String> chosen = given(order);
        if (chosen.isPresent() && !(chosen.get().equals("longest") && query.getState() == TimerStatus.State.PAUSED)) {
            throw new IllegalArgumentException("This list has no order '" + chosen.get()
                    + "'. The only one to choose is 'longest', with the state paused.");
        }
        return chosen.isPresent();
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
