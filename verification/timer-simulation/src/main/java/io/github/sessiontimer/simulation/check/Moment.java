package io.github.sessiontimer.simulation.check;

import java.util.function.Function;

/** A shard's time, and the calendars as the instance that acts at that time knows them. */
public record Moment(long now, Function<String, OpenHours> calendars) {

    OpenHours calendar(String hours) {
        OpenHours known = hours == null ? OpenHours.ALWAYS : calendars.apply(hours);
        if (known == null) {
            throw new Violation("A deadline was worked out without its calendar '" + hours + "'.");
        }
        return known;
    }
}
