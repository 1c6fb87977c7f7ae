package io.github.sessiontimer.simulation.check;

import java.util.function.Function;

/**
 * The circumstances of one step of a shard.
 *
 * @param step counts the shard's steps
 * @param calendars as the instance that has asked for the step knows them
 */
public record Moment(long step, long now, Function<String, OpenHours> calendars) {

    OpenHours calendar(String hours) {
        OpenHours known = hours == null ? OpenHours.ALWAYS : calendars.apply(hours);
        if (known == null) {
            throw new Violation("A deadline was worked out without its calendar '" + hours + "'.");
        }
        return known;
    }
}
