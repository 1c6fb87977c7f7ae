package io.github.sessiontimer.internal.config;

import io.github.sessiontimer.BusinessHours;
import io.github.sessiontimer.internal.config.CalendarKeys.Value;
import io.github.sessiontimer.internal.hours.CalendarTextException;
import io.github.sessiontimer.internal.hours.ClosedDatesText;
import io.github.sessiontimer.internal.hours.OpenHoursText;
import io.github.sessiontimer.internal.hours.ZoneText;
import io.github.sessiontimer.internal.input.Limits;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads and checks the calendars under {@code session-timer.business-hours}. */
final class CalendarReader {

    private final CalendarKeys keys;
    private final String name;
    private final Mistakes mistakes;

    private ZoneId zone = ZoneOffset.UTC;
    private boolean sound = true;

    private CalendarReader(CalendarKeys keys, String name, Mistakes mistakes) {
        this.keys = keys;
        this.name = name;
        this.mistakes = mistakes;
    }

    /** Leaves out the calendars that have a mistake. */
    static Map<String, BusinessHours> read(CalendarKeys keys, Mistakes mistakes) {
        Map<String, BusinessHours> calendars = new HashMap<>();
        for (String name : keys.names()) {
            new CalendarReader(keys, name, mistakes).read().ifPresent(calendar -> calendars.put(name, calendar));
        }
        return Map.copyOf(calendars);
    }

    private Optional<BusinessHours> read() {
        required("zone", "Set it to a zone such as Europe/Berlin.").stream()
                .findFirst()
                .ifPresent(value -> reads(value, text -> zone = ZoneText.read(text)));
        BusinessHours.Builder calendar = BusinessHours.in(zone);
        readOpenHours(new OpenHoursText(calendar));
        for (Value value : keys.values(name, "closed")) {
            reads(value, text -> ClosedDatesText.read(text).forEach(calendar::closed));
        }
        return sound ? Optional.of(calendar.build()) : Optional.empty();
    }

    private void readOpenHours(OpenHoursText open) {
        List<Value> values =
                required("open", "Without it the calendar never opens. Add a span such as \"mon-fri 09:00-17:00\".");
        boolean allRead = !values.isEmpty();
        for (Value value : values) {
            allRead &= reads(value, open::read);
        }
        if (allRead) {
            reads(values.get(values.size() - 1), text -> open.finish());
        }
    }

    /** Returns whether the reader has taken the value. */
    private boolean reads(Value value, Consumer<String> reader) {
        try {
            reader.accept(value.text());
            return true;
        } catch (CalendarTextException e) {
            report(value.written().refuse(Limits.excerpt(e.flaw()), e.fix()));
            return false;
        }
    }

    private List<Value> required(String path, String fix) {
        List<Value> values = keys.values(name, path);
        if (values.isEmpty()) {
            report(new SetupException("%s.%s.%s is missing.".formatted(CalendarKeys.PREFIX, name, path), fix));
        }
        return values;
    }

    private void report(SetupException mistake) {
        sound = false;
        mistakes.add(mistake);
    }
}
