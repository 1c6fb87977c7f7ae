package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.config.CalendarKeys.Value;
import io.github.sessiontimer.internal.hours.CalendarTextException;
import io.github.sessiontimer.internal.hours.ClosedDatesText;
import io.github.sessiontimer.internal.hours.OpenHoursText;
import io.github.sessiontimer.internal.hours.ZoneText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and checks the calendars under {@code session-timer.business-hours}. */
final class CalendarReader {

    private CalendarReader() {}

    static Map<String, BusinessHours> read(CalendarKeys keys) {
        Map<String, BusinessHours> calendars = new HashMap<>();
        keys.names().forEach(name -> calendars.put(name, read(keys, name)));
        return Map.copyOf(calendars);
    }

    private static BusinessHours read(CalendarKeys keys, String name) {
        Value current = required(keys, name, "zone", "Set it to a zone such as Europe/Berlin.")
                .get(0);
        try {
            BusinessHours.Builder calendar = BusinessHours.in(ZoneText.read(current.text()));
            OpenHoursText open = new OpenHoursText(calendar);
            String neverOpens = "Without it the calendar never opens. Add a span such as \"mon-fri 09:00-17:00\".";
            for (Value value : required(keys, name, "open", neverOpens)) {
                current = value;
                open.read(value.text());
            }
            open.finish();
            for (Value value : keys.values(name, "closed")) {
                current = value;
                ClosedDatesText.read(value.text()).forEach(calendar::closed);
            }
            return calendar.build();
        } catch (CalendarTextException e) {
            throw current.written().refuse(e.flaw(), e.fix());
        }
    }

    private static List<Value> required(CalendarKeys keys, String name, String path, String fix) {
        List<Value> values = keys.values(name, path);
        if (values.isEmpty()) {
            throw new SetupException("%s.%s.%s is missing.".formatted(CalendarKeys.PREFIX, name, path), fix);
        }
        return values;
    }
}
