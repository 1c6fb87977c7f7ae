package io.github.sessiontimer.internal.calendar;

/** A part of a calendar that is wrong or ambiguous. Whoever knows the key adds it to the message. */
public final class CalendarTextException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;
    private static final int MAX_QUOTED_CHARS = 80;

    private final String flaw;
    private final String fix;
    private final int line;

    /** The flaw completes a sentence whose subject is the key. */
    CalendarTextException(String flaw, String fix) {
        this("The text", flaw, fix, 0);
    }

    private CalendarTextException(String subject, String flaw, String fix, int line) {
        super(subject + " " + flaw + ". " + fix);
        this.flaw = flaw;
        this.fix = fix;
        this.line = line;
    }

    /** Refuses one part of a text. The cause follows "which". */
    static CalendarTextException has(String part, String cause, String fix) {
        return new CalendarTextException("has " + quote(part) + ", which " + cause, fix);
    }

    /** Makes a user's text safe for a message or a line of the log. */
    static String quote(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return "'" + shown.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]", " ") + "'";
    }

    CalendarTextException about(String subject) {
        return new CalendarTextException(subject, flaw, fix, line);
    }

    CalendarTextException onLine(int index) {
        return new CalendarTextException(index == 0 ? "The text" : "Line " + (index + 1), flaw, fix, index);
    }

    public String flaw() {
        return flaw;
    }

    public String fix() {
        return fix;
    }

    /** Returns the line of the text that has the flaw, from 0. */
    public int line() {
        return line;
    }
}
