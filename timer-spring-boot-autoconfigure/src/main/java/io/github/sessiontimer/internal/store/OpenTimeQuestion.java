package io.github.sessiontimer.internal.store;

import io.github.sessiontimer.BusinessHours;

/**
 * A piece of calendar arithmetic that a transition needs. A store knows no calendars. If it lacks an answer, it changes
 * nothing and returns the question, and the instance sends the same step again with the answer.
 *
 * <p>That is a compare-and-set. The question holds the stored values that it is about, so if the timer has changed in
 * between, the answer is not used and the store asks anew.
 *
 * @param hours the calendar's name
 * @param operand a span for {@link Kind#PLUS}, and a time for {@link Kind#BETWEEN}
 */
public record OpenTimeQuestion(Kind kind, long from, long operand, String hours) {

    /** Lua's numbers are exact up to here, in the year 2255. A calendar that is hardly ever open can reach further. */
    private static final long LATEST_DEADLINE = 9_000_000_000_000_000L;

    /** The method of {@link BusinessHours} that answers it. */
    public enum Kind {
        PLUS,
        BETWEEN
    }

    /** Reads the text that lib/open-time.lua has made. */
    public static OpenTimeQuestion parse(String text) {
        String[] words = text.split(" ", 4);
        return new OpenTimeQuestion(
                Kind.valueOf(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2]), words[3]);
    }

    public String text() {
        return kind + " " + from + " " + operand + " " + hours;
    }

    public long answerBy(BusinessHours calendar) {
        return kind == Kind.PLUS
                ? plus(calendar, from, operand)
                : Micros.of(calendar.between(Micros.toInstant(from), Micros.toInstant(operand)));
    }

    static long plus(BusinessHours calendar, long from, long span) {
        return Math.min(Micros.of(calendar.plus(Micros.toInstant(from), Micros.toDuration(span))), LATEST_DEADLINE);
    }
}
