package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.BusinessHours;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the maker of a call brings along, beside its commands.
 *
 * @param calendars the calendars that it has looked up, by name; null for any other. It must not block.
 * @param asOf the time from which starts, pauses, resumes and reschedules count, if that is not now
 * @param heldToken the token of this session's delivery, if the call comes from the thread of its handler
 */
public record Caller(
        Function<String, @Nullable BusinessHours> calendars,
        OptionalLong asOf,
        @Nullable String heldToken) {

    public static final Caller PLAIN = new Caller(name -> null, OptionalLong.empty(), null);

    public Caller knowing(Function<String, @Nullable BusinessHours> known) {
        return new Caller(known, asOf, heldToken);
    }

    public Caller knowing(String name, BusinessHours calendar) {
        return knowing(asked -> asked.equals(name) ? calendar : calendars.apply(asked));
    }
}
