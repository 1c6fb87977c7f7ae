package io.github.sessiontimer.internal.calendar;

import static io.github.sessiontimer.internal.calendar.OpenSpan.DAY;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;

/**
 * A week, and the dates that differ from it, on a clock that is never changed. A time is that clock's seconds since
 * 1970-01-01.
 *
 * <p>Every time has a count of the open seconds before it: whole weeks, plus a part of a week, less what the changed
 * dates so far take away. {@link #between} subtracts two counts, and {@link #plus} looks for the time that has a given
 * count. Neither walks through the days, so ten years cost the same as a minute.
 */
public final class WallClockHours {

    private static final long A_MONDAY = LocalDate.of(1970, 1, 5).toEpochDay();

    private final List<DayHours> week;
    private final long until;

    /** At index n, the open seconds of the week's first n days. */
    private final long[] openInWeek = new long[8];

    /** The dates that differ from the week, as ascending epoch days. */
    private final long[] changedDays;

    private final List<DayHours> changedHours;

    /** At index n, the open seconds that the first n changed days take away. Negative if they add more. */
    private final long[] lostToChangedDays;

    WallClockHours(List<DayHours> week, SortedMap<LocalDate, DayHours> changed, long until) {
        this.week = week;
        this.until = until;
        for (int i = 0; i < 7; i++) {
            openInWeek[i + 1] = openInWeek[i] + week.get(i).openSeconds();
        }
        changedDays = changed.keySet().stream().mapToLong(LocalDate::toEpochDay).toArray();
        changedHours = List.copyOf(changed.values());
        lostToChangedDays = new long[changedDays.length + 1];
        for (int i = 0; i < changedDays.length; i++) {
            int usual = week.get(weekdayOf(changedDays[i])).openSeconds();
            lostToChangedDays[i + 1] =
                    lostToChangedDays[i] + usual - changedHours.get(i).openSeconds();
        }
    }

    /** Returns the time from which this no longer knows the changed dates. */
    public long until() {
        return until;
    }

    public boolean isOpen(long time) {
        return between(time, time + 1) == 1;
    }

    public long between(long from, long to) {
        return openBefore(to) - openBefore(from);
    }

    /** Returns the open second that begins when this many have passed. */
    public long plus(long from, long openSeconds) {
        long count = openBefore(from) + openSeconds;
        int last = changedDaysUntil(count) - 1;
        if (last >= 0) {
            long rest = count - openBeforeChangedDay(last);
            if (rest < changedHours.get(last).openSeconds()) {
                return changedDays[last] * DAY + changedHours.get(last).secondAfter(rest);
            }
        }
        return usualTimeOf(count + lostToChangedDays[last + 1]);
    }

    private long openBefore(long time) {
        long day = Math.floorDiv(time, DAY);
        int second = Math.floorMod(time, DAY);
        int found = Arrays.binarySearch(changedDays, day);
        return found >= 0
                ? openBeforeChangedDay(found) + changedHours.get(found).openBefore(second)
                : usuallyOpenBefore(day) + week.get(weekdayOf(day)).openBefore(second) - lostToChangedDays[-found - 1];
    }

    private long openBeforeChangedDay(int index) {
        return usuallyOpenBefore(changedDays[index]) - lostToChangedDays[index];
    }

    /** Returns how many changed days have begun by the open second with this count. */
    private int changedDaysUntil(long count) {
        int low = 0;
        int high = changedDays.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (openBeforeChangedDay(middle) <= count) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns the count that a day's beginning would have if no date were changed. */
    private long usuallyOpenBefore(long epochDay) {
        return Math.floorDiv(epochDay - A_MONDAY, 7) * openInWeek[7] + openInWeek[weekdayOf(epochDay)];
    }

    /** Returns the open second that would have this count if no date were changed. */
    private long usualTimeOf(long count) {
        long monday = A_MONDAY + Math.floorDiv(count, openInWeek[7]) * 7;
        long rest = Math.floorMod(count, openInWeek[7]);
        int weekday = 0;
        while (rest >= openInWeek[weekday + 1]) {
            weekday++;
        }
        return (monday + weekday) * DAY + week.get(weekday).secondAfter(rest - openInWeek[weekday]);
    }

    private static int weekdayOf(long epochDay) {
        return Math.floorMod(epochDay - A_MONDAY, 7);
    }
}
