package io.github.sessiontimer.simulation.check;

import static io.github.sessiontimer.simulation.check.Times.NONE;

/**
 * How a delivery has ended, as its handler or its instance tells it.
 *
 * @param span a snooze's delay, the wait that a failure asks for, or the jitter of the next deadline
 * @param draw the share of {@code retry.jitter} that a failure's wait gets
 * @param withoutCalendar whether the instance could not find the calendar that this ending needs
 */
public record Report(Kind kind, long span, double draw, boolean withoutCalendar) {

    public enum Kind {
        HANDLED,
        SNOOZED,
        FAILED,
        FAILED_FOR_GOOD,
        OVERDUE,
        MISSED,
        HANDED_BACK,
        INTERRUPTED
    }

    public static Report of(Kind kind, long span) {
        return new Report(kind, span, 0, false);
    }

    public static Report of(Kind kind) {
        return of(kind, NONE);
    }

    boolean isFailure() {
        return kind == Kind.FAILED || kind == Kind.FAILED_FOR_GOOD;
    }

    @Override
    public String toString() {
        return kind
                + (span == NONE || span == 0 ? "" : " " + Times.seconds(span))
                + (withoutCalendar ? " without calendar" : "");
    }
}
