package io.github.sessiontimer.internal.hours;

/** Text of a calendar that is wrong or ambiguous. Whoever knows the key adds it to the message. */
public final class CalendarTextException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    private final String flaw;
    private final String fix;

    /** The flaw completes a sentence whose subject is the key. */
    CalendarTextException(String flaw, String fix) {
        super("The text " + flaw + ". " + fix);
        this.flaw = flaw;
        this.fix = fix;
    }

    public String flaw() {
        return flaw;
    }

    public String fix() {
        return fix;
    }
}
