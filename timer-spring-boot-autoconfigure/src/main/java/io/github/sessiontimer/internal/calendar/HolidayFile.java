package io.github.sessiontimer.internal.calendar;

import io.github.sessiontimer.internal.calendar.FileEvents.Event;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.fortuna.ical4j.model.Recur;
import net.fortuna.ical4j.model.TemporalAdapter;
import net.fortuna.ical4j.model.TemporalAmountAdapter;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.core.io.Resource;

/** Finds the dates that the all-day events of an .ics file close. ical4j reads their values and expands their rules. */
final class HolidayFile {

    private static final Log LOG = LogFactory.getLog(HolidayFile.class);
    private static final LocalDate END = LocalDate.of(CalendarRules.LAST_YEAR, 12, 31);
    private static final int MAX_EVENTS_NAMED = 50;

    /** Dates that all of a file's events and rules may have to look at. */
    private static final int MAX_STEPS = 500_000;

    /** More than three days of every week until {@link #END}, and less than all of them. */
    private static final int MAX_DATES_OF_A_RULE = 30_000;

    private final ZoneId zone;
    private final NavigableSet<LocalDate> closed = new TreeSet<>();
    private final List<String> notes = new ArrayList<>();

    /** By an event's UID, the occurrences that another event replaces. */
    private final Map<String, Set<LocalDate>> replaced = new HashMap<>();

    private double steps;

    private HolidayFile(ZoneId zone) {
        this.zone = zone;
    }

    static Set<LocalDate> read(Resource resource, ZoneId zone, LocalDate today) {
        HolidayFile file = new HolidayFile(zone);
        List<Event> events = FileEvents.in(resource);
        for (Event event : events) {
            file.replaced
                    .computeIfAbsent(event.first("UID"), first -> new HashSet<>())
                    .addAll(file.datesIn(event, "RECURRENCE-ID"));
        }
        events.forEach(file::add);

        String name = resource.getDescription();
        file.notes.stream()
                .limit(MAX_EVENTS_NAMED)
                .forEach(note -> LOG.warn("In " + name + ", the event " + note + "."));
        if (file.notes.size() > MAX_EVENTS_NAMED) {
            LOG.warn("In " + name + ", " + (file.notes.size() - MAX_EVENTS_NAMED)
                    + " more events close nothing, or less than they say.");
        }
        if (file.closed.isEmpty()) {
            LOG.warn("No event in " + name + " closes a date. Only all-day events do.");
        } else if (file.closed.last().isBefore(today)) {
            LOG.warn(
                    "All dates in " + name + " are past; the last is " + file.closed.last() + ". Export a newer file.");
        }
        return file.closed;
    }

    private void add(Event event) {
        if (event.first("STATUS").equalsIgnoreCase("CANCELLED")) {
            notes.add(event + " closes nothing, as it is cancelled");
            return;
        }
        if (!event.all(FileEvents.STRAY_LINE).isEmpty()) {
            notes.add(event + " has lost its line " + CalendarTextException.quote(event.first(FileEvents.STRAY_LINE))
                    + ", which is no property");
        }
        if (!event.all(FileEvents.RANGE).isEmpty()) {
            notes.add(
                    event
                            + " moves only one date of its series, and not the later ones. End the series there, and begin a new one");
        }
        LocalDateTime start;
        LocalDateTime end;
        try {
            start = timeOf(event.first("DTSTART"));
            end = endOf(event, start);
        } catch (DateTimeException | ArithmeticException e) {
            notes.add(event + " closes nothing, as its start or end cannot be read");
            return;
        }
        boolean onlyDate = !event.first("DTSTART").contains("T");
        if (!onlyDate && !(isMidnight(start) && isMidnight(end) && end.isAfter(start))) {
            notes.add(event + " closes nothing, as it has a time of day. Give such a date its hours under special");
        } else if (end.isBefore(start)) {
            notes.add(event + " closes nothing, as it ends before it starts");
        } else {
            // The end is exclusive, but some exports give a single day its own date as the end.
            close(event, start.toLocalDate(), Math.max(1, ChronoUnit.DAYS.between(start, end)));
        }
    }

    private LocalDateTime endOf(Event event, LocalDateTime start) {
        if (!event.all("DTEND").isEmpty()) {
            LocalDateTime end = timeOf(event.first("DTEND"));
            return end.toLocalTime().isBefore(LocalTime.of(23, 59))
                    ? end
                    : end.toLocalDate().plusDays(1).atStartOfDay();
        }
        String duration = event.first("DURATION");
        return duration.isEmpty()
                ? start
                : start.plus(TemporalAmountAdapter.parse(duration).getDuration());
    }

    private void close(Event event, LocalDate start, long days) {
        if (days > 366) {
            throw refuse(event, "lasts for more than a year");
        }
        Set<LocalDate> starts = new HashSet<>(datesIn(event, "RDATE"));
        starts.add(start);
        event.all("RRULE").forEach(rule -> starts.addAll(expand(event, rule, start)));
        event.all("EXRULE").forEach(rule -> expand(event, rule, start).forEach(starts::remove));
        starts.removeAll(datesIn(event, "EXDATE"));
        if (event.all("RECURRENCE-ID").isEmpty()) {
            starts.removeIf(replaced.getOrDefault(event.first("UID"), Set.of())::contains);
        }
        if (starts.size() * days > MAX_DATES_OF_A_RULE) {
            throw refuse(event, "closes more than " + MAX_DATES_OF_A_RULE + " dates");
        }
        spend(event, (double) starts.size() * days);
        starts.forEach(first -> first.datesUntil(first.plusDays(days)).forEach(closed::add));
    }

    private List<LocalDate> expand(Event event, String text, LocalDate start) {
        try {
            // RFC 5545 has an all-day event's rule ignore times of day.
            String ofDates = text.toUpperCase(Locale.ROOT)
                    .replaceAll(";?(BY(HOUR|MINUTE|SECOND)=[^;]*|RSCALE=GREGORIAN)|(?<=UNTIL=[0-9]{8})T[0-9]{6}Z?", "")
                    .replaceFirst("^;", "");
            if (ofDates.contains("RSCALE")) {
                throw new DateTimeException("ical4j would count a lunar rule in solar months.");
            }
            Recur<LocalDate> rule = new Recur<>(ofDates);
            spend(event, stepsOf(rule, start));
            return start.isAfter(END) ? List.of() : rule.getDates(start, start, END);
        } catch (CalendarTextException e) {
            throw e;
        } catch (RuntimeException e) {
            notes.add(event + " has lost its rule " + CalendarTextException.quote(text) + ", which cannot be read");
            return List.of();
        }
    }

    /** Estimates from above, as an expansion cannot be stopped once it runs. */
    private static double stepsOf(Recur<LocalDate> rule, LocalDate start) {
        int daysOfPeriod = switch (rule.getFrequency()) {
            case YEARLY -> 365;
            case MONTHLY -> 30;
            case WEEKLY -> 7;
            case DAILY -> 1;
            default -> 0;
        };
        if (daysOfPeriod == 0) {
            return Double.POSITIVE_INFINITY;
        }
        LocalDate until = rule.getUntil();
        LocalDate end = until != null && until.isBefore(END) ? until : END;
        double periods = Math.max(0, ChronoUnit.DAYS.between(start, end))
                        / (double) daysOfPeriod
                        / Math.max(1, rule.getInterval())
                + 1;
        List<List<?>> filters = List.of(
                rule.getMonthList(),
                rule.getWeekNoList(),
                rule.getYearDayList(),
                rule.getMonthDayList(),
                rule.getSetPosList());
        if (rule.getCount() > 0 && filters.stream().allMatch(List::isEmpty)) {
            periods = Math.min(periods, 7.0 * rule.getCount());
        }
        int weeks = Math.max(1, (rule.getMonthList().isEmpty() ? daysOfPeriod : Math.min(daysOfPeriod, 30)) / 7);
        double perPeriod = Math.max(1, rule.getDayList().size() * weeks);
        for (List<?> filter : filters) {
            perPeriod *= Math.max(1, filter.size());
        }
        return periods * perPeriod;
    }

    private void spend(Event event, double more) {
        steps += more;
        if (steps > MAX_STEPS) {
            throw refuse(event, "would take too long to expand, with the events before it");
        }
    }

    private static CalendarTextException refuse(Event event, String cause) {
        return new CalendarTextException(
                "has the event " + event + ", which " + cause,
                "Remove it, or let it end sooner and repeat at most daily. Days that are closed every week belong under open.");
    }

    private Set<LocalDate> datesIn(Event event, String property) {
        Set<LocalDate> dates = new HashSet<>();
        for (String list : event.all(property)) {
            try {
                Stream.of(list.split(",", 0))
                        .forEach(value -> dates.add(timeOf(value.strip()).toLocalDate()));
            } catch (DateTimeException e) {
                notes.add(event + " has lost its " + property + " " + CalendarTextException.quote(list)
                        + ", which cannot be read");
            }
        }
        return dates;
    }

    /** A time in UTC is moved to the calendar's zone. Any other is taken as it is written. */
    private LocalDateTime timeOf(String value) {
        String digits = value.replace("-", "").replace(":", "");
        Temporal time = TemporalAdapter.parse(digits).getTemporal();
        if (!digits.startsWith(LocalDate.from(time).format(DateTimeFormatter.BASIC_ISO_DATE))) {
            throw new DateTimeException("ical4j has taken February 30 for the month's last day.");
        }
        if (time instanceof OffsetDateTime utc) {
            return utc.atZoneSameInstant(zone).toLocalDateTime();
        }
        return time instanceof LocalDate date ? date.atStartOfDay() : LocalDateTime.from(time);
    }

    private static boolean isMidnight(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT);
    }
}
