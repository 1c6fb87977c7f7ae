package io.github.sessiontimer.internal.calendar;

import java.time.LocalTime;
import java.time.temporal.ChronoField;

/** An opening and a closing time, in seconds since the midnight before it opens. It may close on the next day. */
record OpenSpan(int from, int to) {

    static final int DAY = 24 * 60 * 60;
    static final OpenSpan WHOLE_DAY = new OpenSpan(0, DAY);

    static OpenSpan of(LocalTime opens, LocalTime closes) {
        return new OpenSpan(secondsRoundedUp(opens), secondsRoundedUp(closes) + (closes.isAfter(opens) ? 0 : DAY));
    }

    private static int secondsRoundedUp(LocalTime time) {
        return time.toSecondOfDay() + Integer.signum(time.get(ChronoField.NANO_OF_SECOND));
    }

    int length() {
        return to - from;
    }

    @Override
    public String toString() {
        return LocalTime.ofSecondOfDay(from % DAY) + "-" + (to == DAY ? "24:00" : LocalTime.ofSecondOfDay(to % DAY));
    }
}
