package io.github.sessiontimer.internal.hours;

/** The resolver is still at work on a calendar, and the caller should come back later. */
public final class CalendarPendingException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    CalendarPendingException(String name) {
        super("The BusinessHoursResolver has not yet answered for '" + name + "'.", null, false, false);
    }
}
