package io.github.sessiontimer;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A calendar of opening hours, for timers that count only open time. It is immutable and can be shared by threads.
 *
 * <p>It is open whenever the clocks of its zone show a time in one of the weekly spans, on a date that is not closed.
 * Open time is real elapsed time: a night shift is an hour longer when the clocks go back during it.
 */
public final class BusinessHours {

    private static final Duration MAX_OPEN_TIME = Duration.ofDays(36_525);

    private final ZoneId zone;
    private final ZoneRules rules;
    private final WallClockHours wallClock;

    /** Looking an offset up costs more than all the rest, and nearly every call needs the one that the last did. */
    private volatile OffsetPeriod latestPeriod = new OffsetPeriod(0, 0, 0);

    private BusinessHours(ZoneId zone, WallClockHours wallClock) {
        this.zone = zone;
        this.rules = zone.getRules();
        this.wallClock = wallClock;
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
        return wallClock.isOpen(
                instant.getEpochSecond() + periodAt(instant.getEpochSecond()).offset());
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
        // Each round covers the time until the clocks next change, in which wall-clock time is elapsed time.
        while (true) {
            OffsetPeriod period = periodAt(start);
            int offset = period.offset();
            long end = wallClock.plus(start + offset, remaining) - offset;
            if (end < period.until()) {
                return Instant.ofEpochSecond(end, fromWholeSecond.toNanosPart());
            }
            remaining -= wallClock.between(start + offset, period.until() + offset);
            start = period.until();
        }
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
            long end = Math.min(to.getEpochSecond(), period.until());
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

    /** Two calendars are equal if they have one zone and are open at the same times, however they were built. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BusinessHours that && zone.equals(that.zone) && wallClock.equals(that.wallClock);
    }

    @Override
    public int hashCode() {
        return Objects.hash(zone, wallClock);
    }

    @Override
    public String toString() {
        return "BusinessHours[" + zone + ", " + wallClock + "]";
    }

    /** Epoch seconds up to the next change of the clocks, and their offset from UTC in seconds. */
    private record OffsetPeriod(long from, long until, int offset) {}

    /** Collects the spans and the closed dates of a calendar, in any order. */
    public static final class Builder {

        private final ZoneId zone;
        private final List<WallClockHours.Span> spans = new ArrayList<>();
        private final SortedSet<LocalDate> closedDates = new TreeSet<>();

        private Builder(ZoneId zone) {
            this.zone = zone;
        }

        /**
         * Opens on this day of every week. Spans that overlap or touch merge. A fraction of a second is rounded up.
         *
         * @param to closing time; {@link LocalTime#MIDNIGHT} is the end of the day, and a time before {@code from} is
         *     on the next day
         * @throws IllegalArgumentException if the two times are the same, unless they are midnight
         */
        public Builder open(DayOfWeek day, LocalTime from, LocalTime to) {
            if (from.equals(to) && !to.equals(LocalTime.MIDNIGHT)) {
                throw new IllegalArgumentException("The span " + from + "-" + to + " on " + day
                        + " could be empty or 24 hours long. For a whole day, open from MIDNIGHT to MIDNIGHT.");
            }
            spans.addAll(WallClockHours.Span.of(day, from, to));
            return this;
        }

        /** Closes from midnight to midnight on this date, also for a span that began on the evening before. */
        public Builder closed(LocalDate date) {
            closedDates.add(Objects.requireNonNull(date, "date"));
            return this;
        }

        /**
         * Returns the calendar.
         *
         * @throws IllegalArgumentException if it never opens
         */
        public BusinessHours build() {
            if (spans.isEmpty()) {
                throw new IllegalArgumentException("The business hours in " + zone
                        + " never open, so no timer would end. Call open(day, from, to) at least once.");
            }
            return new BusinessHours(zone, new WallClockHours(spans, closedDates));
        }
    }
}
