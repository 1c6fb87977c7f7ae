package io.github.sessiontimer.internal.model;

import io.github.sessiontimer.SessionTimerException;

/** A transition needs a calendar that its caller has not brought along. Nothing has changed. */
public class CalendarNeededException extends SessionTimerException {

    private static final long serialVersionUID = 1L;

    private final String hours;

    public CalendarNeededException(String hours) {
        super("The call needs the business hours '" + hours + "'.");
        this.hours = hours;
    }

    /** Returns the calendar's name. */
    public String hours() {
        return hours;
    }

    /** It is a reply rather than a fault, and where it was made says nothing. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
