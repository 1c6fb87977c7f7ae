package io.github.sessiontimer.sample.chat;

import io.github.sessiontimer.BusinessHours;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.format.annotation.DateTimeFormat;

/**
 * The rules of one company on the desk.
 *
 * @param warnAfter null if a silent customer gets no warning
 * @param closeAfter counted from the warning, or from the agent's message if there is none
 * @param office null if agents reply at any hour
 */
public record Tenant(
        @Nullable Duration warnAfter,
        Duration closeAfter,
        Duration reply,
        Duration urgentReply,
        @Nullable Office office) {

    Duration replyWithin(Priority priority) {
        return priority == Priority.URGENT ? urgentReply : reply;
    }

    /** When the tenant's agents work. Only that time counts towards a reply. */
    public record Office(
            ZoneId zone,
            List<DayOfWeek> days,
            @DateTimeFormat(pattern = "H:mm") LocalTime opens,
            @DateTimeFormat(pattern = "H:mm") LocalTime closes) {

        BusinessHours hours() {
            BusinessHours.Builder hours = BusinessHours.in(zone);
            days.forEach(day -> hours.open(day, opens, closes));
            return hours.build();
        }
    }
}
