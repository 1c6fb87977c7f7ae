package io.github.sessiontimer.internal.calendar;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.springframework.core.io.Resource;
import org.springframework.util.ClassUtils;

/** A calendar that is being put together. A date here is a {@code LocalDate}, or a {@code MonthDay} for every year. */
public final class CalendarDraft {

    private final ZoneId zone;
    private final Set<TemporalAccessor> closed = new HashSet<>();
    private final Set<PublicHolidays> regions = new LinkedHashSet<>();
    private final SpansByDay<DayOfWeek> week = new SpansByDay<>();
    private final SpansByDay<TemporalAccessor> special = new SpansByDay<>();

    private boolean hasFile;
    private boolean needsHolidays;

    public CalendarDraft(ZoneId zone) {
        this.zone = zone;
    }

    public void open(DayOfWeek day, LocalTime from, LocalTime to) {
        week.add(requireNonNull(day, "day"), span(day, from, to));
    }

    public void special(TemporalAccessor date, LocalTime from, LocalTime to) {
        special.add(requireNonNull(date, "date"), span(date, from, to));
    }

    private static OpenSpan span(TemporalAccessor day, LocalTime from, LocalTime to) {
        if (from.equals(to) && !to.equals(LocalTime.MIDNIGHT)) {
            throw new IllegalArgumentException("The span " + from + "-" + to + " on " + day
                    + " could be empty or 24 hours long. For a whole day, open from MIDNIGHT to MIDNIGHT.");
        }
        return OpenSpan.of(from, to);
    }

    public void close(TemporalAccessor date) {
        closed.add(requireNonNull(date, "date"));
    }

    public void read(CalendarText.Key key, String text) {
        for (CalendarText.Rule rule : CalendarText.read(key, requireNonNull(text, "text"))) {
            try {
                needsHolidays |= rule.holidays;
                week.addTyped(
                        rule.days,
                        rule.spans,
                        spans -> CalendarRules.describeWeek(day -> spans.getOrDefault(day, List.of())));
                if (rule.spans.isEmpty() && key != CalendarText.Key.SPECIAL) {
                    closed.addAll(rule.dates);
                } else {
                    special.addTyped(rule.dates, rule.spans, null);
                }
            } catch (CalendarTextException e) {
                throw e.onLine(rule.line);
            }
        }
    }

    public void closeOnHolidaysOf(String region) {
        requireLibrary(
                "de.focus_shift.jollyday.core.HolidayManager", "Jollyday", PublicHolidays.ARTIFACT, "The region");
        regions.add(PublicHolidays.of(requireNonNull(region, "region")));
    }

    public void closeOnEventsOf(Resource file) {
        requireLibrary(
                "net.fortuna.ical4j.data.CalendarParserImpl",
                "ical4j",
                "org.mnode.ical4j:ical4j (version 4)",
                "A calendar file");
        try {
            closed.addAll(HolidayFile.read(file, zone, LocalDate.now(zone)));
            hasFile = true;
        } catch (CalendarTextException e) {
            throw e.about("The calendar in " + file.getDescription());
        }
    }

    private static void requireLibrary(String className, String name, String artifact, String subject) {
        if (!ClassUtils.isPresent(className, CalendarDraft.class.getClassLoader())) {
            throw new CalendarTextException(
                            "needs " + name + ", which is not on the class path",
                            "Add the dependency " + artifact + ".")
                    .about(subject);
        }
    }

    public CalendarRules finish() {
        CalendarRules rules = new CalendarRules(week.all(), closed, special.all(), regions);
        if (!rules.keepsOpening()) {
            throw new CalendarTextException(
                            "would never open, so no timer would end",
                            "Open on at least one day of the week, and leave a part of the year open.")
                    .about("The business hours in " + zone);
        }
        if (needsHolidays && regions.isEmpty() && !hasFile) {
            throw CalendarTextException.has(
                    "PH off",
                    "closes on public holidays, but nothing says which",
                    "Set holidays to a region such as DE-BY, or holidays-file to an .ics file. In code, call holidays(...).");
        }
        return rules;
    }
}
