package io.github.sessiontimer.internal.calendar;

import static io.github.sessiontimer.internal.calendar.OpenSpan.DAY;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** When one date is open, from midnight to midnight. The spans are in order, and neither overlap nor touch. */
record DayHours(List<OpenSpan> spans) {

    /** Takes the spans that open on this day, and the part after midnight of those that open on the day before. */
    static DayHours of(List<OpenSpan> ofDay, List<OpenSpan> ofDayBefore) {
        List<OpenSpan> parts = new ArrayList<>();
        ofDay.forEach(span -> parts.add(new OpenSpan(span.from(), Math.min(span.to(), DAY))));
        ofDayBefore.forEach(span -> parts.add(new OpenSpan(0, span.to() - DAY)));
        parts.removeIf(span -> span.length() <= 0);
        parts.sort(Comparator.comparingInt(OpenSpan::from));
        List<OpenSpan> merged = new ArrayList<>();
        for (OpenSpan span : parts) {
            int last = merged.size() - 1;
            if (last >= 0 && span.from() <= merged.get(last).to()) {
                OpenSpan earlier = merged.get(last);
                merged.set(last, new OpenSpan(earlier.from(), Math.max(earlier.to(), span.to())));
            } else {
                merged.add(span);
            }
        }
        return new DayHours(List.copyOf(merged));
    }

    int openSeconds() {
        return openBefore(DAY);
    }

    int openBefore(int secondOfDay) {
        int count = 0;
        for (OpenSpan span : spans) {
            count += Math.max(0, Math.min(secondOfDay, span.to()) - span.from());
        }
        return count;
    }

    /** Returns the open second that begins when this many of the day's have passed. */
    long secondAfter(long openSeconds) {
        long rest = openSeconds;
        int index = 0;
        while (rest >= spans.get(index).length()) {
            rest -= spans.get(index++).length();
        }
        return spans.get(index).from() + rest;
    }
}
