package io.github.sessiontimer;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * Weekly spans and closed dates on a clock that is never changed. A time is that clock's seconds since 1970-01-01.
 *
 * <p>Every time has a count of the open seconds before it: whole weeks, plus a part of a week, less the closed dates so
 * far. {@link #between} subtracts two counts, and {@link #plus} looks for the time that has a given count. Neither walks
 * through the days, so ten years cost the same as a minute.
 */
final class WallClockHours {

    private static final int DAY = 24 * 60 * 60;
    private static final int WEEK = 7 * DAY;
    private static final long A_MONDAY = LocalDate.of(1970, 1, 5).toEpochDay() * DAY;

    private final List<Span> spans;
    private final long openPerWeek;

    /** The closed dates that would otherwise have open time, as ascending epoch days. */
    private final long[] closedDays;

    /** At index n, the open seconds that the first n closed days take away. */
    private final long[] lostToClosedDays;

    WallClockHours(List<Span> spans, SortedSet<LocalDate> closedDates) {
        this.spans = merge(spans);
        openPerWeek = this.spans.stream().mapToLong(Span::length).sum();
        closedDays = closedDates.stream()
                .mapToLong(LocalDate::toEpochDay)
                .filter(day -> usualSecondsOn(day) > 0)
                .toArray();
        lostToClosedDays = new long[closedDays.length + 1];
        for (int i = 0; i < closedDays.length; i++) {
            lostToClosedDays[i + 1] = lostToClosedDays[i] + usualSecondsOn(closedDays[i]);
        }
    }

    private static List<Span> merge(List<Span> spans) {
        List<Span> merged = new ArrayList<>();
        for (Span span : spans.stream().sorted(Comparator.comparing(Span::from)).toList()) {
            int last = merged.size() - 1;
            if (last >= 0 && span.from() <= merged.get(last).to()) {
                Span earlier = merged.get(last);
                merged.set(last, new Span(earlier.from(), Math.max(earlier.to(), span.to())));
            } else {
                merged.add(span);
            }
        }
        return List.copyOf(merged);
    }

    boolean isOpen(long time) {
        return between(time, time + 1) == 1;
    }

    long between(long from, long to) {
        return openBefore(to) - openBefore(from);
    }

    /** Returns the open second that begins when this many have passed. */
    long plus(long from, long openSeconds) {
        long count = openBefore(from) + openSeconds;
        return usualTimeOf(count + lostToClosedDays[closedDaysUntil(count)]);
    }

    private long openBefore(long time) {
        int found = Arrays.binarySearch(closedDays, Math.floorDiv(time, DAY));
        return found >= 0 ? openBeforeClosedDay(found) : usuallyOpenBefore(time) - lostToClosedDays[-found - 1];
    }

    private long openBeforeClosedDay(int index) {
        return usuallyOpenBefore(closedDays[index] * DAY) - lostToClosedDays[index];
    }

    /** Returns how many closed days come before the open second with this count. */
    private int closedDaysUntil(long count) {
        int low = 0;
        int high = closedDays.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (openBeforeClosedDay(middle) <= count) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long usualSecondsOn(long epochDay) {
        return usuallyOpenBefore((epochDay + 1) * DAY) - usuallyOpenBefore(epochDay * DAY);
    }

    /** Returns the count that a time would have if no date were closed. */
    private long usuallyOpenBefore(long time) {
        long count = Math.floorDiv(time - A_MONDAY, WEEK) * openPerWeek;
        int secondOfWeek = Math.floorMod(time - A_MONDAY, WEEK);
        for (Span span : spans) {
            count += Math.max(0, Math.min(secondOfWeek, span.to()) - span.from());
        }
        return count;
    }

    /** Returns the open second that would have this count if no date were closed. */
    private long usualTimeOf(long count) {
        long monday = A_MONDAY + Math.floorDiv(count, openPerWeek) * WEEK;
        long rest = Math.floorMod(count, openPerWeek);
        int index = 0;
        while (rest >= spans.get(index).length()) {
            rest -= spans.get(index).length();
            index++;
        }
        return monday + spans.get(index).from() + rest;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WallClockHours that
                && spans.equals(that.spans)
                && Arrays.equals(closedDays, that.closedDays);
    }

    @Override
    public int hashCode() {
        return Objects.hash(spans, Arrays.hashCode(closedDays));
    }

    @Override
    public String toString() {
        return "open " + spans + ", closed "
                + Arrays.stream(closedDays).mapToObj(LocalDate::ofEpochDay).toList();
    }

    /** An open part of the week, in seconds since Monday 00:00. */
    record Span(int from, int to) {

        /** Returns two spans for one that runs from Sunday into Monday, and none for one that is empty. */
        static List<Span> of(DayOfWeek day, LocalTime opens, LocalTime closes) {
            int midnight = (day.getValue() - 1) * DAY;
            int from = midnight + secondsRoundedUp(opens);
            int to = midnight + secondsRoundedUp(closes) + (closes.isAfter(opens) ? 0 : DAY);
            return List.of(new Span(from, Math.min(to, WEEK)), new Span(0, to - WEEK)).stream()
                    .filter(span -> span.length() > 0)
                    .toList();
        }

        private static int secondsRoundedUp(LocalTime time) {
            return time.toSecondOfDay() + Integer.signum(time.get(ChronoField.NANO_OF_SECOND));
        }

        int length() {
            return to - from;
        }

        @Override
        public String toString() {
            return describe(from) + " to " + describe(to);
        }

        private static String describe(int secondOfWeek) {
            String day = DayOfWeek.MONDAY.plus(secondOfWeek / DAY).name();
            return day.substring(0, 3).toLowerCase(Locale.ROOT) + " " + LocalTime.ofSecondOfDay(secondOfWeek % DAY);
        }
    }
}
