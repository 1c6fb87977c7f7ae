package io.github.sessiontimer;

import io.github.sessiontimer.internal.calendar.CalendarDraft;
import io.github.sessiontimer.internal.calendar.CalendarRules;
import io.github.sessiontimer.internal.calendar.CalendarText;
import io.github.sessiontimer.internal.calendar.WallClockHours;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;

/**
 * A calendar of opening hours, for timers that count only open time. It is immutable and can be shared by threads.
 *
 * <p>It is open whenever the clocks of its zone show a time in one of the weekly spans, on a date that is not closed,
 * or in the special hours of a date. Open time is real elapsed time: a night shift is an hour longer when the clocks go back during it.
 */
public final class BusinessHours {

    private static final Duration MAX_OPEN_TIME = Duration.ofDays(36_525);

    /** Yearly rules are counted year by year, so a calendar that is hardly ever open needs an end. */
    private static final long MAX_SECONDS_OF_YEARLY_RULES =
            Duration.ofDays(2000 * 365).toSeconds();

    private final ZoneId zone;
    private final ZoneRules rules;
    private final CalendarRules calendar;

    /** Looking an offset up costs more than all the rest, and nearly every call needs the one that the last did. */
    private volatile OffsetPeriod latestPeriod = new OffsetPeriod(0, 0, 0);

    private BusinessHours(ZoneId zone, CalendarRules calendar) {
        this.zone = zone;
        this.rules = zone.getRules();
        this.calendar = calendar;
    }

    /** Begins a calendar whose times and dates are those of this zone. */
    public static Builder in(ZoneId zone) {
        return new Builder(Objects.requireNonNull(zone, "zone"));
    }

    /** Returns the zone of the calendar's times and dates. */
    public ZoneId zone() {
        return zone;
    }

    /** Returns whether it is open at this instant. It is open at opening time, and closed at closing time. */
    public boolean isOpen(Instant instant) {
        long time =
                instant.getEpochSecond() + periodAt(instant.getEpochSecond()).offset();
        return calendar.at(time).isOpen(time);
    }

    /**
     * Returns the dates that are closed all day although the week has hours on them, such as holidays.
     *
     * @param to the last date to look at
     * @throws IllegalArgumentException if {@code to} is before {@code from}
     */
    public List<LocalDate> closedDates(LocalDate from, LocalDate to) {
        if (to.isBefore(from)) {
            throw new IllegalArgumentException("The dates " + from + " to " + to + " run backwards.");
        }
        return from.datesUntil(to.plusDays(1)).filter(calendar::closes).toList();
    }

    /**
     * Returns the instant at which this much open time has passed. The calendar is open at that instant: a result
     * that would fall exactly on closing time moves to the next opening, and so does a closed {@code from} plus zero.
     *
     * @throws IllegalArgumentException if {@code openTime} is negative or more than 100 years
     */
    public Instant plus(Instant from, Duration openTime) {
        if (openTime.isNegative() || openTime.compareTo(MAX_OPEN_TIME) > 0) {
            throw new IllegalArgumentException("The open time is " + openTime + ". It must be 0 to 100 years.");
        }
        Duration fromWholeSecond = openTime.plusNanos(openNanosOfSecond(from));
        long remaining = fromWholeSecond.toSeconds();
        long start = from.getEpochSecond();
        // Each round covers the time until the clocks or the year next change. In it, wall-clock time is elapsed time.
        while (!calendar.hasYearlyRules() || start - from.getEpochSecond() < MAX_SECONDS_OF_YEARLY_RULES) {
            OffsetPeriod period = periodAt(start);
            int offset = period.offset();
            WallClockHours wallClock = calendar.at(start + offset);
            long until = Math.min(period.until(), wallClock.until() - offset);
            long end = wallClock.plus(start + offset, remaining) - offset;
            if (end < until) {
                return Instant.ofEpochSecond(end, fromWholeSecond.toNanosPart());
            }
            remaining -= wallClock.between(start + offset, until + offset);
            start = until;
        }
        throw new IllegalArgumentException(
                "The open time " + openTime + " does not pass within 2,000 years in " + this + ".");
    }

    /** Returns the open time between two instants. It is negative if {@code to} is the earlier one. */
    public Duration between(Instant from, Instant to) {
        if (to.isBefore(from)) {
            return between(to, from).negated();
        }
        long seconds = 0;
        long start = from.getEpochSecond();
        while (start < to.getEpochSecond()) {
            OffsetPeriod period = periodAt(start);
            WallClockHours wallClock = calendar.at(start + period.offset());
            long end = Math.min(to.getEpochSecond(), Math.min(period.until(), wallClock.until() - period.offset()));
            seconds += wallClock.between(start + period.offset(), end + period.offset());
            start = end;
        }
        return Duration.ofSeconds(seconds, openNanosOfSecond(to) - openNanosOfSecond(from));
    }

    /** Spans begin and end on whole seconds, so a second is open or closed as a whole. */
    private long openNanosOfSecond(Instant instant) {
        return isOpen(instant) ? instant.get(ChronoField.NANO_OF_SECOND) : 0;
    }

    private OffsetPeriod periodAt(long epochSecond) {
        OffsetPeriod period = latestPeriod;
        if (epochSecond < period.from() || epochSecond >= period.until()) {
            Instant instant = Instant.ofEpochSecond(epochSecond);
            ZoneOffsetTransition next = rules.nextTransition(instant);
            long until = next == null ? Long.MAX_VALUE : next.toEpochSecond();
            period = new OffsetPeriod(
                    epochSecond, until, rules.getOffset(instant).getTotalSeconds());
            latestPeriod = period;
        }
        return period;
    }

    /** Two calendars are equal if they have one zone and the same week, dates and holidays, however these were written. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BusinessHours that && zone.equals(that.zone) && calendar.equals(that.calendar);
    }

    @Override
    public int hashCode() {
        return Objects.hash(zone, calendar);
    }

    /** Returns the zone, the week, the special hours and the regions, for people to read. */
    @Override
    public String toString() {
        return zone + ", " + calendar;
    }

    /** Epoch seconds up to the next change of the clocks, and their offset from UTC in seconds. */
    private record OffsetPeriod(long from, long until, int offset) {}

    /**
     * Collects the parts of a calendar. Special hours win over everything that closes, and those of a date with a year
     * over yearly ones.
     *
     * <p>The methods that take text read what the configuration reads. They throw an {@link IllegalArgumentException}
     * for text that is wrong or ambiguous, with a message that can be shown to whoever typed it.
     */
    public static final class Builder {

        private final ZoneId zone;
        private final CalendarDraft draft;

        private Builder(ZoneId zone) {
            this.zone = zone;
            this.draft = new CalendarDraft(zone);
        }

        /**
         * Opens on this day of every week. Spans that overlap or touch merge. A fraction of a second is rounded up.
         *
         * @param to closing time; {@link LocalTime#MIDNIGHT} is the end of the day, and a time before {@code from} is
         *     on the next day
         * @throws IllegalArgumentException if the two times are the same, unless they are midnight
         */
        public Builder open(DayOfWeek day, LocalTime from, LocalTime to) {
            draft.open(day, from, to);
            return this;
        }

        /** Opens at typed hours, such as {@code Mon-Fri 9am-5pm; Sat 10:00-14:00; Sun closed}, on one line or several. */
        public Builder open(String text) {
            draft.read(CalendarText.Key.OPEN, text);
            return this;
        }

        /** Closes from midnight to midnight on this date, also for a span that began on the evening before. */
        public Builder closed(LocalDate date) {
            draft.close(date);
            return this;
        }

        /** Closes on this date of every year. February 29 closes only in leap years. */
        public Builder closed(MonthDay date) {
            draft.close(date);
            return this;
        }

        /** Closes on typed dates, such as {@code Dec 25, 2027-08-02..2027-08-06}. One without a year is for every year. */
        public Builder closed(String text) {
            draft.read(CalendarText.Key.CLOSED, text);
            return this;
        }

        /**
         * Gives this date its own hours, in place of the week's from midnight to midnight. Call it once for each span.
         * The times are as in {@link #open(DayOfWeek, LocalTime, LocalTime)}.
         */
        public Builder special(LocalDate date, LocalTime from, LocalTime to) {
            draft.special(date, from, to);
            return this;
        }

        /** Gives this date its own hours in every year, as {@link #special(LocalDate, LocalTime, LocalTime)} does in one. */
        public Builder special(MonthDay date, LocalTime from, LocalTime to) {
            draft.special(date, from, to);
            return this;
        }

        /** Gives typed dates their own hours, such as {@code Dec 24 09:00-13:00; 2027-02-20 10:00-14:00}. */
        public Builder special(String text) {
            draft.read(CalendarText.Key.SPECIAL, text);
            return this;
        }

        /**
         * Closes on the public holidays of a region, from 2000 to 2150. It needs Jollyday.
         *
         * @param region an ISO 3166 code, such as {@code FR} or {@code DE-BY}
         * @throws IllegalArgumentException if Jollyday is missing, or does not know the region
         */
        public Builder holidays(String region) {
            draft.closeOnHolidaysOf(region);
            return this;
        }

        /**
         * Closes on the days of each all-day event in an .ics file, which is read now. Events repeat up to 2150, and
         * those that close nothing are logged. It needs ical4j.
         *
         * @throws IllegalArgumentException if ical4j is missing, or the file is missing, no calendar, larger than 5 MB,
         *     or would take long to expand
         */
        public Builder holidays(Resource file) {
            draft.closeOnEventsOf(Objects.requireNonNull(file, "file"));
            return this;
        }

        /**
         * Returns the calendar.
         *
         * @throws IllegalArgumentException if it never opens, or its text has {@code PH off} and it has no holidays
         */
        public BusinessHours build() {
            return new BusinessHours(zone, draft.finish());
        }
    }
}
