package io.github.sessiontimer.internal.calendar;

import static io.github.sessiontimer.internal.calendar.OpenSpan.DAY;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides the hours of each date. It is immutable. A calendar with rules for every year is counted a year at a time,
 * and any other in one piece.
 */
public final class CalendarRules {

    /** Public holidays and the rules of files are worked out up to this year, and counted years are kept up to it. */
    static final int LAST_YEAR = 2150;

    static final int FIRST_YEAR = 2000;

    private static final long FOR_EVER = Long.MAX_VALUE / 2;
    private static final int MAX_SPECIAL_DATES_SHOWN = 10;

    private final List<DayHours> week;

    /** Each is a {@link LocalDate} or a {@link MonthDay}, as are the keys of {@link #special}. */
    private final Set<TemporalAccessor> closed;

    private final Map<TemporalAccessor, List<OpenSpan>> special;
    private final Set<PublicHolidays> regions;
    private final Map<Integer, WallClockHours> years = new ConcurrentHashMap<>();

    /** Null if there are rules for every year. */
    private final @Nullable WallClockHours allYears;

    CalendarRules(
            Map<DayOfWeek, List<OpenSpan>> weekly,
            Set<TemporalAccessor> closed,
            Map<TemporalAccessor, List<OpenSpan>> special,
            Set<PublicHolidays> regions) {
        this.week = Stream.of(DayOfWeek.values())
                .map(day ->
                        DayHours.of(weekly.getOrDefault(day, List.of()), weekly.getOrDefault(day.minus(1), List.of())))
                .toList();
        this.closed = new HashSet<>(closed);
        this.closed.removeIf(date ->
                date instanceof LocalDate day && usualHoursOn(day).spans().isEmpty());
        this.special = new LinkedHashMap<>(special);
        this.regions = new LinkedHashSet<>(regions);
        List<TemporalAccessor> named =
                Stream.concat(closed.stream(), special.keySet().stream()).toList();
        Stream<LocalDate> namedAndNext = named.stream()
                .map(LocalDate::from)
                .flatMap(date -> date.equals(LocalDate.MAX) ? Stream.of(date) : Stream.of(date, date.plusDays(1)));
        boolean yearly = !regions.isEmpty() || named.stream().anyMatch(MonthDay.class::isInstance);
        this.allYears = yearly ? null : count(namedAndNext, FOR_EVER);
    }

    /** Returns whether there is open time to come after any date. */
    boolean keepsOpening() {
        LocalDate leapYear = LocalDate.of(2000, 1, 1);
        return week.stream().anyMatch(day -> day.openSeconds() > 0)
                && leapYear.datesUntil(leapYear.plusYears(1))
                        .map(MonthDay::from)
                        .anyMatch(day ->
                                special.containsKey(day) ? !special.get(day).isEmpty() : !closed.contains(day));
    }

    /** Returns what counts from this time of the wall clock, up to its {@code until}. */
    public WallClockHours at(long time) {
        if (allYears != null) {
            return allYears;
        }
        int year = LocalDate.ofEpochDay(Math.floorDiv(time, DAY)).getYear();
        WallClockHours counted = years.get(year);
        if (counted == null) {
            LocalDate next = LocalDate.of(year + 1, 1, 1);
            counted = count(next.minusYears(1).datesUntil(next), next.toEpochDay() * DAY);
            if (year >= FIRST_YEAR && year <= LAST_YEAR) {
                years.put(year, counted);
            }
        }
        return counted;
    }

    public boolean hasYearlyRules() {
        return allYears == null;
    }

    /** Returns whether the week has hours on this date, and the date has none. */
    public boolean closes(LocalDate date) {
        return usualHoursOn(date).openSeconds() > 0 && hoursOn(date).openSeconds() == 0;
    }

    private WallClockHours count(Stream<LocalDate> dates, long until) {
        SortedMap<LocalDate, DayHours> changed = new TreeMap<>();
        dates.forEach(date -> {
            DayHours hours = hoursOn(date);
            if (!hours.equals(usualHoursOn(date))) {
                changed.put(date, hours);
            }
        });
        return new WallClockHours(week, changed, until);
    }

    private DayHours hoursOn(LocalDate date) {
        List<OpenSpan> own = specialOn(date);
        List<OpenSpan> dayBefore = date.equals(LocalDate.MIN) ? null : specialOn(date.minusDays(1));
        if (own == null && dayBefore == null && !isClosed(date)) {
            return usualHoursOn(date);
        }
        if (own == null) {
            own = isClosed(date) ? List.of() : usualHoursOn(date).spans();
        }
        return DayHours.of(own, dayBefore == null ? List.of() : dayBefore);
    }

    private @Nullable List<OpenSpan> specialOn(LocalDate date) {
        return special.getOrDefault(date, special.get(MonthDay.from(date)));
    }

    private boolean isClosed(LocalDate date) {
        for (PublicHolidays region : regions) {
            if (region.contains(date)) {
                return true;
            }
        }
        return closed.contains(date) || closed.contains(MonthDay.from(date));
    }

    private DayHours usualHoursOn(LocalDate date) {
        return week.get(date.getDayOfWeek().getValue() - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CalendarRules that
                && week.equals(that.week)
                && closed.equals(that.closed)
                && special.equals(that.special)
                && regions.equals(that.regions);
    }

    @Override
    public int hashCode() {
        return Objects.hash(week, closed, special, regions);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("open ")
                .append(describeWeek(day -> week.get(day.getValue() - 1).spans()));
        if (!special.isEmpty()) {
            text.append(special.entrySet().stream()
                    .limit(MAX_SPECIAL_DATES_SHOWN)
                    .map(date -> DatesText.describe(date.getKey()) + " " + describe(date.getValue()))
                    .collect(Collectors.joining(
                            "; ", ", special ", special.size() > MAX_SPECIAL_DATES_SHOWN ? "; ..." : "")));
        }
        regions.forEach(region -> text.append(", holidays ").append(region));
        return text.toString();
    }

    /** Writes a week as the configuration would. */
    static String describeWeek(Function<DayOfWeek, List<OpenSpan>> spansOn) {
        List<String> parts = new ArrayList<>();
        DayOfWeek first = DayOfWeek.MONDAY;
        for (DayOfWeek day : DayOfWeek.values()) {
            List<OpenSpan> spans = spansOn.apply(day);
            if (day == DayOfWeek.SUNDAY || !spans.equals(spansOn.apply(day.plus(1)))) {
                if (!spans.isEmpty()) {
                    parts.add(nameOf(first) + (day == first ? "" : "-" + nameOf(day)) + " " + describe(spans));
                }
                first = day.plus(1);
            }
        }
        return String.join("; ", parts);
    }

    static String describe(List<OpenSpan> spans) {
        return spans.isEmpty()
                ? "closed"
                : spans.stream().map(OpenSpan::toString).collect(Collectors.joining(", "));
    }

    static String nameOf(DayOfWeek day) {
        return day.name().substring(0, 3).toLowerCase(Locale.ROOT);
    }
}
